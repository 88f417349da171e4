import pytest

from feeds.models import Folder
from feeds.reading.folders import (
    delete_folder,
    ensure_folder,
    folder_tree,
    place_folder,
    walk,
    with_descendants,
)
from feeds.reading.names import NameRefused
from scrapers.syndication.opml import MAX_FOLDER_DEPTH
from tests.support.factories import make_subscription, make_user


@pytest.fixture
def user(db):
    return make_user()


def move_folder(folder, parent):
    place_folder(folder, parent, folder.name)


def paths(user):
    return [str(node) for node in walk(folder_tree(user))]


def test_the_tree_is_sorted_at_each_level_and_takes_one_query(user, django_assert_num_queries):
    for path in [("work", "Zig"), ("News",), ("work", "ada", "Old")]:
        ensure_folder(user, path)
    ensure_folder(make_user("other"), ("Private",))
    with django_assert_num_queries(1):
        nodes = [(node.depth, node.folder.name) for node in walk(folder_tree(user))]
    assert nodes == [(0, "News"), (0, "work"), (1, "ada"), (2, "Old"), (1, "Zig")]


def test_a_path_is_made_once_however_its_names_are_spaced_or_long(user):
    assert ensure_folder(user, ("A  b", "x" * 500)) == ensure_folder(user, (" A b\n", "x" * 500))
    assert Folder.objects.count() == 2


def test_descendants_include_the_folder_and_not_its_siblings(user):
    deep, _ = ensure_folder(user, ("a", "b", "c")), ensure_folder(user, ("a", "d"))
    assert with_descendants(deep.parent) == [deep.parent_id, deep.pk]


def test_a_folder_moves_with_what_is_inside_it(user):
    move_folder(ensure_folder(user, ("a", "b", "c")).parent, ensure_folder(user, ("z",)))
    assert paths(user) == ["a", "z", "z / b", "z / b / c"]


@pytest.mark.parametrize("target", [("a",), ("a", "b", "c")])
def test_a_folder_cannot_go_inside_itself(user, target):
    with pytest.raises(NameRefused, match="inside itself"):
        move_folder(ensure_folder(user, ("a",)), ensure_folder(user, target))


def test_the_limit_of_depth_counts_the_folders_that_move_along(user):
    bottom = ensure_folder(user, ("level",) * (MAX_FOLDER_DEPTH - 1))
    child = ensure_folder(user, ("a", "b"))
    with pytest.raises(NameRefused, match="at most"):
        move_folder(child.parent, bottom)
    move_folder(child, bottom)
    with pytest.raises(NameRefused, match="at most"):
        ensure_folder(user, ("x",) * (MAX_FOLDER_DEPTH + 1))


@pytest.mark.parametrize(("name", "cause"), [("b", "already a folder"), (" \n", "empty")])
def test_a_taken_or_empty_name_is_refused(user, name, cause):
    ensure_folder(user, ("b",))
    with pytest.raises(NameRefused, match=cause):
        place_folder(ensure_folder(user, ("a",)), None, name)
    assert paths(user) == ["a", "b"]


def test_the_feeds_of_a_deleted_folder_stay_and_move_up(user):
    subscription, deep = make_subscription(user), ensure_folder(user, ("a", "b", "c"))
    subscription.folders.add(deep)
    delete_folder(deep.parent)
    assert [folder.name for folder in subscription.folders.all()] == paths(user) == ["a"]
    delete_folder(ensure_folder(user, ("a",)))
    assert list(user.subscriptions.filter(folders=None)) == [subscription]
