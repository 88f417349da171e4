import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapers.markup.likeness import KEY_COUNT, Likeness, are_near_copies, likeness_of, lookup_keys

LATIN, CYRILLIC = "abcdefghijklmnopqrstuvwxyz", "абвгдежзиклмнопрстуфхцчшэюя"
CHINESE = [chr(code) for code in range(0x4E00, 0x5200)]


def story(seed, words=400, alphabet=LATIN):
    chance = random.Random(seed)
    if alphabet is CHINESE:
        return "".join(chance.choices(alphabet, k=2 * words))
    return " ".join("".join(chance.choices(alphabet, k=chance.randint(1, 6))) for _ in range(words))


def match(a, b):
    return not set(lookup_keys(a)).isdisjoint(lookup_keys(b)) and are_near_copies(likeness_of(a), likeness_of(b))


@pytest.mark.parametrize("alphabet", [LATIN, CYRILLIC, CHINESE], ids=["latin", "cyrillic", "chinese"])
def test_a_copy_with_a_new_wrapper_and_small_edits_matches_and_another_story_does_not(alphabet):
    for seed in range(20):
        text = story(seed, alphabet=alphabet)
        edited = text[:200] + text[210:500] + story("edit", 3, alphabet) + text[500:]
        assert match(text, f"{story('head', 8, alphabet)} {edited} {story('foot', 20, alphabet)}")
        assert not match(text, story(-seed - 1, alphabet=alphabet))


def test_case_and_typography_do_not_matter():
    text = story(1)
    assert likeness_of(text.replace(" a", " “a").upper()).simhash == likeness_of(text.replace(" a", ' "a')).simhash


def test_stories_that_are_half_boilerplate_do_not_match():
    entries = [likeness_of(f"{story(seed, 150)} {story('footer', 150)}") for seed in range(60)]
    assert not any(are_near_copies(a, b) for a, b in combinations(entries, 2))


def test_a_feeds_footer_gives_its_entries_no_common_key():
    keys = Counter(key for seed in range(200) for key in lookup_keys(f"{story(seed)} {story('footer', 40)}"))
    assert max(keys.values()) == 1


def test_short_texts_never_match():
    assert likeness_of("Bug fixes and improvements.") == Likeness()
    assert not match("Bug fixes and improvements.", "Bug fixes and improvements.")


def test_a_text_of_middling_length_matches_only_its_exact_copy():
    text = story(1, 60)
    assert match(text, text.replace(" ", "  "))
    assert not match(f"Version 1.2 {text}", f"Version 1.3 {text}")


def test_long_release_notes_of_different_versions_do_not_match():
    text = story(1)
    assert are_near_copies(likeness_of(text, "Oven 1.2"), likeness_of(text, "Oven 1.2 is out"))
    assert not are_near_copies(likeness_of(text, "Oven 1.2"), likeness_of(text, "Oven 1.3"))


def test_the_stored_keys_never_change():
    assert lookup_keys(" ".join(f"word{number}" for number in range(200)))[0] == 1994256182361719684


@given(st.text(max_size=30), st.integers(0, 300))
def test_any_text_gives_keys_that_fit_their_column(piece, times):
    keys = lookup_keys(text := f"{piece} " * times)
    assert len(keys) <= KEY_COUNT and all(0 <= key < 2**63 for key in keys)
    assert len(likeness_of(text).simhash) in (0, 32)
