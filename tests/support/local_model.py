"""A scripted server in the embedded model's place."""

import json

from tests.support.hosted import BOOKING
from tests.support.provider import Provider, say


class LocalModel(Provider):
    """It reads 100 tokens a second and writes 10."""

    def __init__(self):
        super().__init__()
        self.behaviour = self.book

    def book(self, body):
        tool, arguments = BOOKING[sum(m["role"] == "assistant" for m in body["messages"])]
        return say(json.dumps({"tool": tool, "arguments": arguments}))

    def _completion(self, body, message):
        timings = {"prompt_n": 100, "prompt_ms": 1000, "predicted_n": 10, "predicted_ms": 1000}
        return super()._completion(body, message) | {"timings": timings}


def write_weights(file, kind="Q8_0", fill=0):
    import gguf
    import numpy as np

    writer, kind = gguf.GGUFWriter(file, "llama"), gguf.GGMLQuantizationType[kind]
    matrix = gguf.quantize(np.full((2, 32), fill, np.float32), kind)
    writer.add_tensor("output.weight", matrix, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
