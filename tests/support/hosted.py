"""Mocks of hosted providers. Each speaks its provider's own format, and refuses what it refuses."""

import json
import re

from tests.support.loopback import LoopbackServer, send

# These steps pass the venue task on seed 1.
BOOKING = [
    ("search_venues", {"city": "Molde", "capacity": 30}),
    ("get_availability", {}),
    ("get_pricing", {}),
    ("book_venue", {"venue": "V1", "date": "2026-03-18"}),
]
MALFORMED, EMPTY = object(), object()


class RefusalError(Exception):
    def __init__(self, message, status=400, **more):
        self.status, self.body = status, {"error": {"message": message, **more}}


def require(condition, message):
    if not condition:
        raise RefusalError(message)


class Hosted(LoopbackServer):
    """Takes the next of `steps` for each request that it accepts."""

    path = ""
    keys = ()

    def __init__(self):
        self.steps = list(BOOKING)
        self.received, self.headers, self.refused = [], [], []

    def environment(self, model):
        keys = dict.fromkeys(self.keys, "placeholder-key")
        return {"LEANWALL_MODEL": model, "LEANWALL_API_BASE": self.url + self.path, **keys}

    def handle(self, request):
        body = json.loads(request.rfile.read(int(request.headers["Content-Length"])))
        status = 200
        try:
            if request.path.endswith("/api/show"):  # litellm asks Ollama about the model.
                answer = {"template": "tools"}
            else:
                self.received.append(body)
                self.headers.append(dict(request.headers))
                self.check(body)
                if isinstance(step := self.steps.pop(0), RefusalError):
                    raise step
                answer = self.answer(step, body)
        except RefusalError as refusal:
            status, answer = refusal.status, refusal.body
            self.refused.append(answer)
        text = json.dumps(answer, indent=2).encode()
        send(request, status, text, {"Content-Type": "application/json"})

    def check(self, body):
        pass

    def tokens(self, body):
        return len(json.dumps(body)) // 3


class OpenAI(Hosted):
    path, keys = "/v1", ("OPENAI_API_KEY",)

    def check(self, body):
        for call in self.calls_in(body):
            require(re.fullmatch(r"[\w-]+", call["function"]["name"]), "Invalid function name")

    def calls_in(self, body):
        return [call for turn in self.turns_in(body) for call in turn["tool_calls"]]

    def turns_in(self, body):
        return [message for message in body["messages"] if message.get("tool_calls")]

    def answer(self, step, body):
        read = self.tokens(body)
        choice = {"index": 0, "message": self.message(step), "finish_reason": "tool_calls"}
        usage = {"prompt_tokens": read, "completion_tokens": 20, "total_tokens": read + 20}
        head = {"id": "a", "object": "chat.completion", "created": 1, "model": body["model"]}
        return head | {"choices": [choice], "usage": usage}

    def message(self, step):
        function = {"name": step[0], "arguments": json.dumps(step[1])}
        call = {"id": f"call{len(self.received):05}", "type": "function", "function": function}
        return {"role": "assistant", "content": None, "tool_calls": [call]}


class DeepSeek(OpenAI):
    keys = ("DEEPSEEK_API_KEY",)

    def check(self, body):
        for turn in self.turns_in(body):
            require(turn.get("reasoning_content"), "reasoning_content must be passed back")

    def message(self, step):
        return super().message(step) | {"reasoning_content": f"I should call {step[0]}."}


class OpenRouter(OpenAI):
    keys = ("OPENROUTER_API_KEY",)
    details = ({"type": "reasoning.encrypted", "data": "signed"},)

    def check(self, body):
        for turn in self.turns_in(body):
            is_signed = turn.get("reasoning_details") == list(self.details)
            require(is_signed == ("gemini" in body["model"]), "A signature is missing or stale")

    def message(self, step):
        return super().message(step) | {"reasoning_details": self.details}


class GeminiAsOpenAI(OpenAI):
    def check(self, body):
        for turn in self.turns_in(body):
            extra = turn["tool_calls"][0].get("extra_content", {})
            signature = extra.get("google", {}).get("thought_signature")
            is_known = signature in ("signed", "skip_thought_signature_validator")
            require(is_known, "Function call is missing a thought_signature")

    def message(self, step):
        message = super().message(step)
        message["tool_calls"][0]["extra_content"] = {"google": {"thought_signature": "signed"}}
        return message


class Groq(OpenAI):
    keys = ("GROQ_API_KEY",)

    def check(self, body):
        super().check(body)
        for turn in self.turns_in(body):
            require("reasoning_content" not in turn, "property 'reasoning_content' is unsupported")

    def message(self, step):
        if step is MALFORMED:
            raise RefusalError("Failed to call a function.", code="tool_use_failed")
        return super().message(step) | {"reasoning": "Thinking."}


class Mistral(OpenAI):
    keys = ("MISTRAL_API_KEY",)

    def check(self, body):
        roles = " ".join(message["role"] for message in body["messages"])
        require("tool user" not in roles, "Unexpected role 'user' after role 'tool'")
        ids = [call["id"] for call in self.calls_in(body)]
        require(all(re.fullmatch(r"[a-zA-Z0-9]{9}", id) for id in ids), "Bad tool call id")
        answered = [m["tool_call_id"] for m in body["messages"] if m["role"] == "tool"]
        require(answered == ids, "Not the same number of function calls and responses")


class Anthropic(Hosted):
    """It bills from its cache only what an earlier request marked."""

    keys = ("ANTHROPIC_API_KEY",)

    def __init__(self):
        super().__init__()
        self.cached = 0

    def check(self, body):
        parts = [part for message in body["messages"] for part in message["content"]]
        kinds = {part["type"] for part in parts}
        require(body["messages"][0]["role"] == "user", "The first message must be the user's")
        require("thinking" not in kinds, "Invalid signature in thinking block")
        require("tool_use" not in kinds or body.get("tools"), "tool_use blocks need tools")
        require(json.dumps(body).count("cache_control") <= 4, "At most 4 cache_control blocks")
        for part in parts:
            require(re.fullmatch(r"[\w-]+", part.get("id", "a")), "Bad tool_use id")

    def answer(self, step, body):
        content = []
        if step is not EMPTY:
            call = {"id": f"toolu_{len(self.received)}", "name": step[0], "input": step[1]}
            thought = {"type": "thinking", "thinking": "Hm.", "signature": "signed"}
            content = [thought, {"type": "tool_use", **call}]
        read, usage = self.tokens(body), {"output_tokens": 20}
        if "cache_control" in json.dumps(body["messages"][-1]):
            usage["cache_read_input_tokens"] = min(self.cached, read)
            usage["cache_creation_input_tokens"] = max(read - self.cached, 0)
            self.cached, read = read, 0
        head = {"id": "a", "type": "message", "role": "assistant", "model": body["model"]}
        stop = "tool_use" if content else "end_turn"
        usage["input_tokens"] = read + 3
        return head | {"content": content, "stop_reason": stop, "usage": usage}


class Gemini(Hosted):
    keys = ("GEMINI_API_KEY",)

    def check(self, body):
        roles = [turn["role"] for turn in body["contents"]]
        require(roles[0] == "user", "A function call turn must come after a user turn")

    def answer(self, step, body):
        candidate = {"finishReason": "MALFORMED_FUNCTION_CALL"}
        if step is not MALFORMED:
            part = {"functionCall": {"name": step[0], "args": step[1]}, "thoughtSignature": "c2ln"}
            candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        read = self.tokens(body)
        usage = {"promptTokenCount": read, "candidatesTokenCount": 20, "totalTokenCount": read + 20}
        return {"candidates": [candidate], "usageMetadata": usage}


class Bedrock(Hosted):
    keys = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")

    def environment(self, model):
        return super().environment(model) | {"AWS_REGION_NAME": "us-east-1"}

    def check(self, body):
        require(body["messages"][0]["role"] == "user", "A conversation must start with the user")
        has_calls = "toolUse" in json.dumps(body["messages"])
        require(not has_calls or "toolConfig" in body, "The toolConfig field must be defined")

    def answer(self, step, body):
        call = {"toolUseId": f"use{len(self.received)}", "name": step[0], "input": step[1]}
        read = self.tokens(body)
        return {
            "output": {"message": {"role": "assistant", "content": [{"toolUse": call}]}},
            "stopReason": "tool_use",
            "usage": {"inputTokens": read, "outputTokens": 20, "totalTokens": read + 20},
        }


class Ollama(Hosted):
    def answer(self, step, body):
        if step is MALFORMED:
            refusal = RefusalError("", 500)
            refusal.body = {"error": "error parsing tool call: raw='{', err=unexpected end"}
            raise refusal
        calls = [{"function": {"name": step[0], "arguments": step[1]}}]
        return {
            "model": body["model"],
            "message": {"role": "assistant", "content": "", "tool_calls": calls},
            "done": True,
            "done_reason": "stop",
            "prompt_eval_count": self.tokens(body),
            "eval_count": 20,
        }
