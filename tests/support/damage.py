"""Sound data with one part replaced, for property tests."""

from hypothesis import strategies as st


def damaged(data, value, replacements, *, odds):
    """At each level it stops one time in `odds`, and otherwise goes into one item."""
    is_leaf = not isinstance(value, dict | list) or not value
    if is_leaf or data.draw(st.integers(0, odds - 1)) == 0:
        return data.draw(replacements)
    steps = list(value) if isinstance(value, dict) else range(len(value))
    step = data.draw(st.sampled_from(steps))
    copy = value.copy()
    copy[step] = damaged(data, value[step], replacements, odds=odds)
    return copy
