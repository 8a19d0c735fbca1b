"""How questions reach the user, and `overlift inspect`."""

import os
import subprocess
import sys
import tomllib

import numpy as np
import pandas as pd
import pytest

import overlift

UNCLEAR = "test,arm,date,n,conversions\n" + "".join(
    f"t,{arm},2024-03-0{day},{1000 - day},{count}\n"
    for day in (1, 2)
    for arm, count in (("it's old", 50), ("$(new)", 60))
)


def test_one_refusal_has_every_question_and_its_options_survive_a_shell(analyst):
    refusal = analyst.run("build", analyst.save(UNCLEAR), "--out", analyst.folder / "out").stderr
    assert "Which arm is the control?" in refusal
    assert "--time-kind cohort" in refusal
    if sys.platform != "win32":
        options = [line for line in refusal.splitlines() if line.strip().startswith("--control")]
        echoed = [subprocess.check_output(["sh", "-c", f"printf '%s|' {each}"], text=True) for each in options]
        assert echoed == ["--control|$(new)|", "--control|it's old|"]


@pytest.mark.parametrize(
    "command", [["report"], ["promise"], ["headlines", "bench"], ["aggregate"], ["aggregate", "--print-sql"]]
)
def test_every_command_asks(analyst, monkeypatch, command):
    monkeypatch.chdir(analyst.folder)
    result = analyst.run(*command, analyst.save("user_id,arm,sales\n1,ad,1\n2,ad,2\n3,psa,3\n4,psa,5\n"))
    assert (result.exit_code, "--control psa" in result.stderr) == (1, True)


def test_python_gets_a_refusal_whose_answers_are_keywords(analyst):
    with pytest.raises(overlift.Refusal, match="in Python: time_kind='cohort'") as caught:
        overlift.build(analyst.save(UNCLEAR), analyst.folder / "out")
    answers = {name: value for each in caught.value.questions for name, value in each.options[0].settings.items()}
    assert overlift.build(analyst.folder / "export.csv", analyst.folder / "out", select="metrics", **answers).exists()


def test_a_terminal_is_asked_and_told_the_options_for_next_time(analyst):
    pty = pytest.importorskip("pty")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"2\n1\n")
    command = [sys.executable, "-m", "overlift", "inspect", analyst.save(UNCLEAR)]
    done = subprocess.run(command, stdin=terminal, stderr=terminal, stdout=subprocess.PIPE, text=True, timeout=60)
    os.close(terminal)
    shown = b""
    while b"--time-kind cohort" not in shown:
        shown += os.read(keyboard, 4096)
    os.close(keyboard)
    assert b"next time" in shown
    assert tomllib.loads(done.stdout)["control"] == "it's old"


def test_an_aggregate_remembers_that_its_arms_are_peers(analyst):
    rows, out = analyst.save("user_id,arm,errors\n1,ad,1\n2,ad,2\n3,psa,3\n4,psa,5\n"), analyst.folder / "small.csv"
    assert analyst.run("aggregate", rows, "--no-control", "--out", out).exit_code == 0
    assert analyst.build(out).rows("experiments", "has_control") == [(False,)]
    assert analyst.rows("metrics", "direction") == [(-1,)]


RANDOM = np.random.default_rng(1)
INSPECTED = {
    "counts": "experiment,variant,note,users,clicks,orders\nt,A,x,900,90,9\nt,B,x,900,80,8\nt,all,x,1800,170,17\n",
    "means": "arm,metric,date,new_users,mean,sd\n"
    'A,"sales ""b"".c",2024-01-01,9,1,1\nB,"sales ""b"".c",2024-01-01,9,2,1\n',
    "events": "user_id,arm,event_name\n1,A,exposure\n2,B,exposure\n1,A,crash\n2,B,purchase\n",
    "conditions": "user_id,arm,is_bot,status,sales\n1,A,0,ok,1\n2,B,0,ok,2\n3,B,1,ok,9\n4,A,0,void,5\n5,B,0,ok,3\n",
    "units": pd.DataFrame(
        {"Gruppe": ["Kontrolle", "Test"] * 20, "days": RANDOM.poisson(3, 40), "converted": [0, 1, 1, 0] * 10}
    ),
}


@pytest.mark.parametrize("name", INSPECTED)
def test_what_inspect_prints_reads_the_input_in_the_same_way(analyst, name):
    source, window = analyst.save(INSPECTED[name]), "bad_windows=[{start=2020-01-01, end=2020-01-02}]"
    options = ["--set", window] * (name == "means")
    options += ['--set=ignore_rows.is_bot=["1"]', '--set=metrics.sales.unless.status=["void"]'] * (name == "conditions")
    printed = analyst.run("inspect", source, *options).stdout
    tables = [analyst.build(source, *options).rows(table, "*") for table in ("observations", "metrics", "arm_labels")]
    assert analyst.rows("run", "inspection") == [(printed,)]
    analyst.build(source, "--config", config := analyst.save(printed, "saved.toml"))
    assert [analyst.rows(table, "*") for table in ("observations", "metrics", "arm_labels")] == tables
    assert tomllib.loads(analyst.run("inspect", source, "--config", config).stdout) == tomllib.loads(printed)


def test_inspect_lists_open_questions_as_lines_to_choose_from(analyst):
    printed = analyst.run("inspect", source := analyst.save(UNCLEAR)).stdout
    assert tomllib.loads(printed) == {"format_version": 2}
    chosen = printed.replace("""#   control = ["it's""", """control = ["it's""").replace(
        '#   time_kind = "cohort', 'time_kind = "cohort'
    )
    assert analyst.build(source, "--config", analyst.save(chosen, "saved.toml")).lifts() == {("t", "$(new)"): 0.2}


def test_settings_of_the_first_version_still_load(analyst):
    config = analyst.save('format_version = 1\ncontrol = "it\'s old"\ntime_kind = "cohort"\n', "old.toml")
    assert analyst.build(UNCLEAR, "--config", config).lifts() == {("t", "$(new)"): 0.2}
