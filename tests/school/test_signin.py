import pytest

from tests import made
from tongue.core.errors import TongueError
from tongue.school import signin
from tongue.store import credentials
from tongue.store.speakers import find_speaker


def test_a_password_is_hashed_and_its_passes_end_when_it_changes(store):
    credentials.set_password(store, "teacher", "first password")
    token = signin.sign_in(store, "first password", "a")
    assert signin.pass_for(store, token).role == "teacher"
    assert credentials.password_hashes(store)["teacher"].startswith("$argon2id$")
    assert not made.files_holding(store.folder, "first password")
    for role, password in (("researcher", "first password"), ("teacher", "short")):
        with pytest.raises(TongueError):
            credentials.set_password(store, role, password)
    credentials.set_password(store, "teacher", "second password")
    assert signin.pass_for(store, token) is None


def test_a_code_works_as_typed_until_it_is_revoked(school):
    aiko = find_speaker(school, "Aiko").id
    credentials.issue_codes(school, [aiko])
    token = signin.sign_in(school, credentials.access_codes(school)[aiko].lower().replace("-", " "), "b")
    assert signin.pass_for(school, token).student == aiko
    credentials.revoke_code(school, aiko)
    assert signin.pass_for(school, token) is None
    assert credentials.student_with_code(school, "") is None


def test_guesses_are_slowed_even_if_right_but_only_for_that_address(store):
    credentials.set_password(store, "teacher", "the password")
    for guess in "123":
        with pytest.raises(TongueError, match="not right"):
            signin.sign_in(store, guess, "guesser")
    with pytest.raises(TongueError, match="too many wrong guesses"):
        signin.sign_in(store, "the password", "guesser")
    assert signin.pass_for(store, signin.sign_in(store, "the password", "teacher's laptop"))


def test_old_codes_and_links_do_not_keep_a_teacher_at_the_same_address_waiting(store):
    credentials.set_password(store, "teacher", "the password")
    for _ in range(5):
        with pytest.raises(TongueError):
            signin.sign_in(store, "aaaa-bbbb-cccc", "the proxy")
        with pytest.raises(signin.NotRight):
            signin.redeem(store, signin.ticket_for("the password"))
    assert signin.pass_for(store, signin.sign_in(store, "the password", "the proxy"))
