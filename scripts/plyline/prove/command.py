"""The `prove` command."""

import argparse
import random
import time
from pathlib import Path

from plyline import arguments
from plyline.client.engine import Engine
from plyline.client.errors import InputError
from plyline.client.launch import command_words
from plyline.client.positions import NOTATIONS, Game, Setup
from plyline.client.values import View
from plyline.jobs.executor import open_executor
from plyline.jobs.journal import Journal
from plyline.prove.audit import audit, bare_view, outcome_of
from plyline.prove.book import write_book
from plyline.prove.claims import CLAIMS_BEHIND, Outcome
from plyline.prove.file import Flaw, Proof, is_proof, parse_proof, proof_lines, read_proof
from plyline.prove.growth import Growth, Sizes
from plyline.prove.leaves import solve_leaves
from plyline.prove.pattern import Pattern
from plyline.prove.prover import Setting
from plyline.prove.status import estimate, run_showing
from plyline.reports.wording import count
from plyline.terminal import note, printable

_HASH = 256
_ESTIMATE_SECONDS = 30
_GO_WITH = {
    "position": ("out", "estimate"),
    "notation": ("out", "estimate"),
    "expect": ("out", "estimate"),
    "like": ("out", "estimate"),
    "nodes": ("out",),
    "leaf": ("out",),
    "book": ("out", "check"),
    "cut": ("book",),
    "sample": ("check",),
    "solver": ("check",),
    "seconds": ("estimate",),
    "seed": ("check", "estimate"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    number = arguments.whole_number
    mode = parser.add_mutually_exclusive_group(required=True)
    mode.add_argument("--out", type=Path, metavar="FILE", help="the proof; resumed if it exists")
    mode.add_argument("--check", type=Path, metavar="FILE", help="audit a proof")
    mode.add_argument("--estimate", action="store_true", help="tell what a proof would cost")
    arguments.add_game(parser, default=None)
    parser.add_argument("--position", help="moves, or BOARD SIDE (default: the start)")
    parser.add_argument("--notation", choices=NOTATIONS, help="of --position (default: from zero)")
    parser.add_argument(
        "--expect", type=str.lower, choices=CLAIMS_BEHIND, help="the outcome to try first"
    )
    parser.add_argument(
        "--like", type=Path, metavar="FILE", help="try first the moves of another height's proof"
    )
    parser.add_argument("--book", type=Path, metavar="FILE", help="write the proof as a book too")
    parser.add_argument(
        "--cut", type=number(1), metavar="N", help="give the book each move that takes over N nodes"
    )
    group = parser.add_argument_group("proving (by default both grow with the proof)")
    group.add_argument("--nodes", type=number(1), metavar="N", help="the budget of a job")
    group.add_argument(
        "--leaf", type=number(0), metavar="N", help="spell out what takes more than N nodes"
    )
    group = parser.add_argument_group("checking and estimating")
    group.add_argument(
        "--sample", type=number(0), metavar="N", help="solve only N random leaves again"
    )
    group.add_argument(
        "--solver", metavar="COMMAND", help="solve them with a solver in Pons's format"
    )
    group.add_argument(
        "--seconds",
        type=arguments.seconds,
        help=f"how long to work for an estimate (default: {_ESTIMATE_SECONDS})",
    )
    group.add_argument("--seed", type=int, metavar="N", help="of the sample (default: a new one)")
    arguments.add_solver_options(parser, _HASH)
    arguments.add_workers(parser)


def run(options: argparse.Namespace) -> int:
    for name, modes in _GO_WITH.items():
        is_allowed = any(getattr(options, mode) for mode in modes)
        if getattr(options, name) is not None and not is_allowed:
            raise InputError(f"--{name} goes with " + " or ".join(f"--{it}" for it in modes))
    if options.check:
        return _check(options, options.check)

    game, setup, view = _start(options)
    setting = Setting(game, arguments.solver_options(options))
    if options.estimate:
        if not view.legal:
            raise InputError("the game is over, so there is nothing to estimate")
        with open_executor(options.jobs, options.scheduler) as executor:
            growth = Growth(view.board, setting, Sizes(None, None), None, *_hints(options))
            print(estimate(growth, executor, options.seconds or _ESTIMATE_SECONDS))
        return 0

    _check_book(options, game, options.out)
    if options.out.exists() and not options.out.is_file():
        raise InputError(f"{options.out} is not a file")
    if _is_finished(options.out, game, setup):
        note(f"{options.out} is finished, so it is checked.")
        return _check(options, options.out)
    return _prove(options, setting, setup, view)


def _start(options: argparse.Namespace) -> tuple[Game, Setup, View]:
    # Started as the workers' engines will be, so that a wrong option is reported once and early.
    chosen = dict(arguments.solver_options(options)) | {"DrawRules": "false"}
    with Engine(options.game or arguments.DEFAULT_GAME, options=chosen) as engine:
        engine.set_option("Notation", options.notation or "zero")
        engine.set_position(options.position or "")
        engine.set_option("Notation", "zero")
        return engine.game, engine.setup, bare_view(engine, engine.setup)


def _hints(options: argparse.Namespace) -> tuple[Outcome | None, Pattern]:
    try:
        proof = read_proof(options.like) if options.like else None
    except Flaw as flaw:
        raise InputError(f"{options.like} is no proof: {flaw}") from None
    return options.expect or (proof.outcome if proof else None), Pattern(proof)


def _prove(options: argparse.Namespace, setting: Setting, setup: Setup, view: View) -> int:
    game, position, began = setting.game, str(setup), time.monotonic()
    with Journal(options.out, "prove", {"game": str(game), "position": position}) as journal:
        sizes = Sizes(options.nodes, options.leaf)
        growth = Growth(view.board, setting, sizes, journal, *_hints(options))
        is_resumed = bool(growth.tree.facts)
        if view.legal:
            with open_executor(options.jobs, options.scheduler) as executor:
                outcome = run_showing(growth, executor)
            lines = list(proof_lines(game, position, outcome, view.board, growth.tree.facts))
        else:
            lines = list(proof_lines(game, position, outcome_of(view, game), None, {}))
        try:
            audit(proof := parse_proof(lines))
        except Flaw as flaw:
            raise journal.refusal(f"its records make no proof ({flaw})") from None
        journal.replace(lines)
    effort = growth.effort
    nodes = effort.nodes + growth.guide.poll.nodes
    print(
        f"{count(effort.jobs, 'job')} took {count(nodes, 'node')} and "
        f"{effort.seconds:,.1f} s of the workers' time; this run, {time.monotonic() - began:,.1f} s"
    )
    if options.book and is_resumed:
        note("Some claims come from the file, so they are checked for the book.")
        return _check(options, options.out)
    print(f"{options.out}: {_summary(proof)}, in {options.out.stat().st_size:,} bytes")
    return _conclude(proof, options, is_proved=True)


def _is_finished(path: Path, game: Game, setup: Setup) -> bool:
    try:
        if not (path.exists() and is_proof(path)):
            return False
        proof = read_proof(path)
    except Flaw as flaw:
        raise InputError(f"{path} is left as it is: {flaw}. Choose another --out.") from None
    if (proof.game, proof.position) != (game, str(setup)):
        raise InputError(
            f"{path} is left as it is: it is the proof of {proof.game} from {proof.position}. "
            "Choose another --out."
        )
    return True


def _check(options: argparse.Namespace, path: Path) -> int:
    solver = command_words(options.solver and options.solver.removeprefix("pons:"))
    seed = random.randrange(10**6) if options.seed is None else options.seed
    try:
        proof = read_proof(path)
        if options.game and (game := Game.parse(options.game)) != proof.game:
            raise Flaw(f"it is about {proof.game}, not {game}")
        _check_book(options, proof.game, path)
        leaves = audit(proof)
        print(printable(f"{path}: {_summary(proof)}"))
        print(
            f"Checked by the rules: all {len(proof.steps) - len(leaves):,} inner claims. Every "
            "reply is covered" + (", for both sides." if proof.outcome == "draw" else "."),
            flush=True,
        )
        size = len(leaves) if options.sample is None else min(options.sample, len(leaves))
        chosen = [leaves[at] for at in sorted(random.Random(seed).sample(range(len(leaves)), size))]
        setting = Setting(proof.game, arguments.solver_options(options))
        with open_executor(options.jobs, options.scheduler) as executor:
            solve_leaves(chosen, setting, solver, executor)
    except Flaw as flaw:
        note(f"{path} is no proof: {flaw}")
        return 1

    who = options.solver or "plyline" + ", with any tables" * (proof.game.files == "tables")
    if size == len(leaves):
        print(f"Solved again by {who}: all {size:,} leaves." if size else "It has no leaves.")
    else:
        if size:
            print(f"Solved again by {who}: {size:,} random leaves (--seed {seed}).")
        print(f"NOT checked: {len(leaves) - size:,} of the {len(leaves):,} leaves.")
    return _conclude(proof, options, is_proved=size == len(leaves))


def _check_book(options: argparse.Namespace, game: Game, proof: Path) -> None:
    if options.book and game.files != "books":
        raise InputError(f"{game} has no books")
    arguments.check_outputs([options.book], spare=[proof])


def _summary(proof: Proof) -> str:
    return f"{proof.game} from {proof.position}, {count(len(proof.steps), 'claim')}"


def _conclude(proof: Proof, options: argparse.Namespace, is_proved: bool) -> int:
    if book := options.book:
        if not is_proved:
            note("A book takes nothing on trust, so the engine now proves every claim.")
        if options.cut:
            note("The book is now cut for play, which may take twice as long as the proof did.")
        write_book(proof, book, is_proved, options.cut)
        print(f"{book} is its book.")
    print(proof.outcome)
    return 0
