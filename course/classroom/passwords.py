from django.contrib.auth.hashers import Argon2PasswordHasher


class LowMemoryArgon2(Argon2PasswordHasher):
    """OWASP's minimum for Argon2id. Django's default is too slow for 300 sign-ups in a minute."""

    time_cost = 2
    memory_cost = 19 * 1024
    parallelism = 1
