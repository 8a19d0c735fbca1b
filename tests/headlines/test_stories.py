from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from overlift.headlines.stories import stories, word_pairs

STORY = "This Teacher Asked Her Class One Question And The Answers Floored Her"


def test_case_punctuation_and_a_changed_word_stay_in_one_story():
    headlines = [
        STORY,
        f"{STORY.upper()}!?",
        STORY.replace("Floored", "Stunned"),
        "This Teacher Has A Dog",
        "🙂",
    ]
    first, shouted, reworded, other, emoji = stories(list("abcde"), headlines)
    assert first == shouted == reworded
    assert len({first, other, emoji}) == 3


def test_a_chain_of_shared_headlines_is_one_story():
    numbers = stories(list("aabbccd"), ["one", "two", "two", "three", "three", "four", "five"])
    assert len(set(numbers[:6])) == 1
    assert numbers[6] != numbers[0]


@given(st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=8).map(" ".join), min_size=1, max_size=30))
def test_stories_are_what_comparing_every_pair_gives(headlines):
    groups = [{place} for place in range(len(headlines))]
    for left, right in combinations(range(len(headlines)), 2):
        one, other = set(word_pairs(headlines[left])), set(word_pairs(headlines[right]))
        if 2 * len(one & other) >= len(one | other):
            joined = groups[left] | groups[right]
            groups = [joined if place in joined else group for place, group in enumerate(groups)]
    numbers = stories([str(place) for place in range(len(headlines))], headlines)
    assert [{place for place, each in enumerate(numbers) if each == number} for number in numbers] == groups


def test_a_near_copy_is_found_among_thousands():
    headlines = [f"w{number} x{number}" for number in range(4500)] + [STORY, f"{STORY} Today"]
    numbers = stories(headlines, headlines)
    assert numbers[-1] == numbers[-2]
    assert len(set(numbers)) == 4501


def test_a_template_is_not_a_story_but_the_same_words_are():
    headlines = [f"Your weekly offers are here: {number} things to try today" for number in range(60)]
    numbers = stories([str(place) for place in range(61)], [*headlines, headlines[0].upper()])
    assert len(set(numbers)) == 60
    assert numbers[0] == numbers[-1]


def test_text_without_spaces_is_compared_by_its_characters():
    first, second, other = stories(
        ["a", "b", "c"], ["这只小猫改变了整个城市的命运", "这只小狗改变了整个城市的命运", "明年的预算将会如何分配"]
    )
    assert first == second != other
