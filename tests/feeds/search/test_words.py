import pytest
from hypothesis import given
from hypothesis import strategies as st

from feeds.search.forms import forms_of
from feeds.search.words import words_of
from tests.support.factories import add_entries, make_item


@pytest.mark.parametrize(
    ("text", "finds", "misses"),
    [
        ("A café opens", ["cafe", "CAFÉ", "cafés", "cafe\u0301"], ["caf"]),
        ("The cafe\u0301 again", ["café"], []),
        ("Repairing a kettle", ["repairs", "repair", "repaired", '"repairing"', "kettles"], ['"repairs"']),
        ("Modern C++17 and C#.", ["c++", "C#", "c++17", '"modern c++"'], ["c", "f#"]),
        ("Plain C, issue#4", ["c", "issue", "#4"], ["c++", "c#"]),
        ("今日は東京都でiPhoneを買った", ["東京", "京都", "買", "iphone", "東京都で"], ["東都", "京東"]),
        ("がっこう", ["がっ", "か\u3099っ"], ["かっ"]),
        ("서울에서 만나요", ["서울"], ["울서"]),
        ("ฉันชอบกาแฟมาก", ["กาแฟ"], ["แฟกา"]),
        ("Новости МОСКВЫ: ёлка", ["москвы", "елка"], []),
        ("ΟΔΌΣ Straße Łódź ﬁnal Ｗｉｄｅ İzmir", ["οδος", "STRASSE", "lodz", "final", "wide", "izmir"], []),
        ("हिन्दी समाचार", ["हिन्दी"], ["ह"]),
        ("مَرْحَبًا שָׁלוֹם", ["مرحبا", "שלום"], []),
        ("Don’t e-mail node.js—ever™", ["don't", "e-mail", "Node.js", "ever"], ["js.node"]),
        ("Soft\u00adware is 🔥", ["software", "🔥"], ["ware"]),
        ("§4 costs ¤5", ["4", "5"], ["title:4"]),
    ],
)
def test_words_are_found_however_they_are_typed(feed, titles, text, finds, misses):
    add_entries(feed, make_item("Found", content=f"<p>{text}</p>"))
    assert [query for query in finds + misses if titles(query)] == finds


@pytest.mark.parametrize(
    "family", ["city cities", "run runs running", "make makes making", "box boxes", "try tried trying", "stop stopped"]
)
def test_each_form_of_a_word_leads_to_the_others(family):
    for word in family.split():
        assert set(family.split()) <= set(forms_of(word))


@pytest.mark.parametrize(
    ("word", "other"),
    [("news", "new"), ("car", "caring"), ("university", "universe"), ("the", "thing"), ("us", "used")],
)
def test_lookalikes_are_kept_apart(word, other):
    assert other not in forms_of(word)
    assert word not in forms_of(other)


@given(st.text(st.characters(), max_size=12), st.text(st.characters(), max_size=60))
def test_a_word_is_the_same_whatever_stands_beside_it(one, other):
    assert words_of(f"{one} {other}") == words_of(one) + words_of(other)


@given(st.text("abcdeginsy", min_size=1, max_size=8))
def test_a_word_is_always_one_of_its_forms(word):
    assert word in forms_of(word)
