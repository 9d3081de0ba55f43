"""Which lines two versions of a file share."""


def kept_lines(old: list[str], new: list[str]) -> dict[int, int]:
    """For each line of `old` that `new` still has, its number there. Numbers start at 1."""
    import difflib

    most = min(len(old), len(new))
    head = next((at for at in range(most) if old[at] != new[at]), most)
    tail = next((at for at in range(most - head) if old[-1 - at] != new[-1 - at]), most - head)
    middles = old[head : len(old) - tail], new[head : len(new) - tail]
    # Without `autojunk` the matcher is exact, and takes quadratic time.
    matcher = difflib.SequenceMatcher(None, *middles, autojunk=len(middles[1]) > 3000)
    blocks = [
        (0, 0, head),
        *((head + a, head + b, size) for a, b, size in matcher.get_matching_blocks()),
        (len(old) - tail, len(new) - tail, tail),
    ]
    return {a + step: b + step for a, b, size in blocks for step in range(1, size + 1)}
