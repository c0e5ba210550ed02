import pickle

import pytest
from conftest import BAD_REPLY, GOOD_REPLY

from patchassay import Client
from patchassay.trl import _fill_with_means, dataset_rows, reward_function


def test_it_takes_what_the_trainer_passes(client: Client) -> None:
    invalid, valid = dataset_rows(client)
    rows = [valid, valid, valid, invalid]
    logged: dict[str, float] = {}
    rewards = reward_function(client)(
        prompts=[row["prompt"] for row in rows],
        completions=[[{"role": "assistant", "content": text}] for text in (GOOD_REPLY, BAD_REPLY, None, GOOD_REPLY)],
        completion_ids=[[0]] * 4,
        case=[row["case"] for row in rows],
        trainer_state=None,
        log_metric=logged.__setitem__,
    )
    assert rewards == [1.0, 0.0, 0.0, None]
    assert logged == {"patchassay/unscored": 0.25}


def test_plain_completions_and_graded_rewards(client: Client) -> None:
    reward = reward_function(client, reward="graded")
    assert reward(completions=[GOOD_REPLY, BAD_REPLY, ""], case=["VALID-1"] * 3) == [1.0, 0.25, 0.0]
    with pytest.raises(ValueError, match='"case" column'):
        reward(completions=[""])


def test_it_can_be_pickled_and_keeps_its_name(client: Client) -> None:
    copy = pickle.loads(pickle.dumps(reward_function(client, reward="graded")))
    assert copy(completions=[GOOD_REPLY, BAD_REPLY], case=["VALID-1"] * 2) == [1.0, 0.25]
    assert copy.__name__ == "patchassay_reward"


def test_an_empty_choice_of_cases_is_not_all_of_them(client: Client) -> None:
    assert dataset_rows(client, []) == []


def test_the_mean_of_its_case_can_stand_for_an_unscored_completion() -> None:
    assert _fill_with_means(["a", "a", "a", "b", "c"], [1, 0, None, None, 1]) == [1, 0, 0.5, None, 1]
