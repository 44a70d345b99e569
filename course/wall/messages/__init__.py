"""Split the messages of someone's own agent into blocks, and join a wall back into messages.

A log's reader keeps only the text. Here each block also remembers the message that it came from,
so that the provider gets back all that it sent, in its own format: OpenAI chat, Responses or
Anthropic.
"""
