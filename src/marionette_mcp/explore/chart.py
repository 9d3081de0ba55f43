"""What is known of the app so far: its screens, what can be done on each, and where that leads. It can be stored."""

import collections
import heapq
import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct, structs

from marionette_mcp.explore import moves, screens
from marionette_mcp.explore.moves import BACK, LINK, UNLOCK, Move, Rank, State
from marionette_mcp.explore.screens import KnownScreen
from marionette_mcp.explore.subject import Start
from marionette_mcp.explore.trail import Action, Trail
from marionette_mcp.protocol.messages import Control, Survey
from marionette_mcp.render.screens import brief

MAX_SCREENS, MAX_MOVES = 200, 20_000
# Controls that one piece of code makes are rows of data if there are more than this, whatever their names.
MAX_BUTTONS = 24
# After so many rows in a row have done nothing new, the rest are put off; and after so many, they are left out.
PUT_OFF_AFTER, LEAVE_OUT_AFTER, LEAVE_OUT_STOCK_AFTER = 2, 60, 3
# A move that has gone astray so often is no longer a way to anywhere.
MAX_MISSES = 2
MAX_SAVES = 8
# Each step on a screen makes its moves this much dearer. Half of that is shared by a page and its dialogs.
WEAR_PER_STEP = 1 / 3
# A restart takes about as long as this many steps, since the app must compile its code anew.
RESTART_COST = 25


class Way(NamedTuple):
    """To a screen: the start to restart to, if any, and the moves from there, each with the screen it should reach."""

    cost: int
    start: Start | None
    moves: tuple[tuple[Move, int], ...]


class Family(Struct):
    """What has come of the moves of one family: the screens, and how many of the latest did nothing new."""

    outcomes: set[int] = set()
    barren: int = 0


class Chart(Struct):
    screens: list[KnownScreen] = []
    moves: dict[str, Move] = {}
    families: dict[str, Family] = {}
    # Each start with the screen that it shows, and what was done after each restart.
    starts: list[tuple[Start, int]] = []
    trails: list[Trail] = []
    # The names to avoid that some control has had, and the screens that have more than the chart can hold.
    matched: set[str] = set()
    over_limit: set[int] = set()
    # The `code` of each widget that has been, or is about to be, laid out on the other displays.
    laid_out: set[str] = set()
    # The code and the name of each button that has closed a form that was filled.
    savers: set[tuple[str, str]] = set()

    def locate(self, survey: Survey, *, stays_on: int | None = None) -> int:
        """The number of the screen, which is added if it is new. Scrolling and typing lead to no new one."""
        likenesses = [screen.likeness(survey) for screen in self.screens]
        best = max(range(len(likenesses)), key=likenesses.__getitem__, default=None)
        if stays_on is not None and likenesses[stays_on]:
            best = stays_on
        elif best is None or (likenesses[best] < screens.SAME and len(self.screens) < MAX_SCREENS):
            self.screens.append(KnownScreen.of(survey, self.screens))
            return len(self.screens) - 1
        elif likenesses[best] < screens.SAME:
            self.over_limit.add(best)
        self.screens[best].shape |= survey.shape
        return best

    def add(self, move: Move) -> Move:
        """Returns the move as the chart has it."""
        if move.key not in self.moves and len(self.moves) >= MAX_MOVES and move.kind != BACK:
            self.over_limit.add(move.screen)
            return move
        return self.moves.setdefault(move.key, move)

    def screens_with(self, action: Action) -> list[int]:
        """Its own, and the others that have the same control to tap, as all that show one navigation bar do."""
        if action.depth != self.screens[action.screen].depth:
            return []  # Where it leads on leaving depends on what lies below.
        if not (action.control and action.uses("tap")) or moves.LEAVES.search(action.control[1]):
            return [action.screen]
        taps = (self.moves.get(Move(number, "tap", *action.control).key) for number in range(len(self.screens)))
        return sorted({action.screen, *(tap.screen for tap in taps if tap and not tap.revealed_by)})

    def locked_on(self, screen: int) -> list[Move]:
        return [move for move in self.moves.values() if move.screen == screen and move.state == State.DISABLED]

    def back_from(self, screen: int) -> Move:
        return self.moves[Move(screen, BACK).key]

    def learn(self, screen: int, survey: Survey, last: Move | None, seen_at: tuple[int, int]) -> bool:
        """Notes what can be done on the screen as it is now. Returns whether code of a new place has made a control."""
        revealer = last.key if last and last.screen == screen and last.kind != BACK else None
        named = moves.named_controls(survey)
        rows = _rows_among(named)
        has_fields = any(control.keyboard is not None and not control.is_stock for control in survey.controls)
        is_news = False
        for (code, name), control in named.items():
            self.matched.update(control.avoided)
            kinds = list(moves.kinds_for(control, is_in_dialog=bool(survey.screen.top)))
            if has_fields and moves.submits(control) and not control.is_row:
                kinds.append(("tap", moves.UNFILLED, Rank.VARIATION))
            for kind, detail, rank in kinds:
                move = Move(screen, kind, code, name, detail=detail, rank=rank, revealed_by=revealer, seen_at=seen_at)
                known = self.moves.get(move.key)
                if known and not (known.state == State.DISABLED and control.is_usable):
                    continue
                if self._is_way_back(move):
                    continue
                move.label, move.source = brief(control.entry).partition(" ")[2], control.source and str(control.source)
                # A control that is alone of its code, and has had another name, shows data as a row does.
                move.is_row = (code, name) in rows or (
                    not control.is_row and not known and move.family in self.families
                )
                move.is_stock = control.is_stock
                if control.is_stock and not move.is_row:
                    # In Flutter's own dialogs, only a choice and the buttons that close them run any of the app's code.
                    move.rank = max(rank, Rank.SOON if control.entry.type == "TextButton" else Rank.REPEAT)
                if not control.is_usable:
                    move.state = State.AVOIDED if control.avoided else State.DISABLED
                is_news = is_news or move.family not in self.families
                self.families.setdefault(move.family, Family())
                self.moves.pop(move.key, None)
                self.add(move)
                if move.state == State.DISABLED and kind == "tap" and not move.is_row:
                    self.add(Move(screen, UNLOCK, rank=Rank.VARIATION, label="the form", seen_at=seen_at))
        if last and last.kind in ("scroll", "leap") and not any(last.detail in it.entry.more for it in named.values()):
            self._bring_last_rows_forward(screen, list(named))
        if survey.left_out:
            self.over_limit.add(screen)
        for link in survey.links:
            self.add(Move(0, LINK, label=f"the link {link}", detail=link, rank=Rank.VARIATION))
        if reached := self.moves.get(Move(0, LINK, detail=survey.screen.route).key):
            reached.state = State.DONE
        self.add(Move(screen, BACK, label="back", rank=Rank.GESTURE, seen_at=seen_at))
        return is_news

    def _is_way_back(self, move: Move) -> bool:
        ahead = {"up": "down", "left": "right"}.get(move.detail or "") if move.kind in ("scroll", "leap") else None
        return ahead is not None and structs.replace(move, detail=ahead).key in self.moves

    def _bring_last_rows_forward(self, screen: int, named: list[tuple[str, str]]) -> None:
        """A list's last row is apt to differ, so it is not taken for one like the others."""
        for code, name in dict(named).items():
            move = self.moves.get(Move(screen, "tap", code, name).key)
            if move and move.is_row and not move.is_stock and move.state in (State.PENDING, State.ALIKE):
                move.state, move.is_row, move.rank = State.PENDING, False, Rank.EARLY

    def branch(self, start: int, screen: int, named: dict[tuple[str, str], Control], trail: int) -> None:
        """A flow has come to a screen that was seen before. Its buttons may do otherwise in this state."""
        firsts: dict[str, Move] = {}
        for (code, name), control in named.items():
            move = self.moves.get(Move(screen, "tap", code, name).key)
            if move and control.is_usable and move.seen_at[0] != trail:
                firsts.setdefault(move.family if move.is_row else move.key, move)
        for move in firsts.values():
            self.add(variant_of(move, start=start, rank=Rank.AWKWARD, seen_at=(trail, 0)))

    def save_again(self, screen: int, rank: Rank) -> None:
        """A choice has been made in a form. What comes of it shows only once the form is saved."""
        for name in self.savers:
            move = self.moves.get(Move(screen, "tap", *name).key)
            if move and (move.is_due or (move.state == State.DONE and move.times < MAX_SAVES)):
                move.state, move.rank = State.AGAIN if move.times else State.PENDING, rank

    def _saves(self, move: Move) -> bool:
        return move.kind == "tap" and not move.detail and (move.code, move.name) in self.savers

    def note_outcome(self, move: Move, *, is_news: bool) -> Family:
        family = self.families.setdefault(move.family, Family())
        is_news = is_news or move.leads_to not in family.outcomes
        family.barren = 0 if is_news else family.barren + 1
        if move.leads_to is not None:
            family.outcomes.add(move.leads_to)
        return family

    def due(self) -> list[tuple[Move, Rank]]:
        """The moves that are left, each with its rank in the light of what its like have done."""
        done = {it.use for it in self.moves.values() if it.times and it.code}
        due = []
        for move in self.moves.values():
            if not move.is_due:
                continue
            rank = move.rank
            barren = family.barren if (family := self.families.get(move.family)) else 0
            if move.is_row and not move.times:
                if barren >= (LEAVE_OUT_STOCK_AFTER if move.is_stock else LEAVE_OUT_AFTER):
                    move.state = State.ALIKE
                    continue
                if barren >= PUT_OFF_AFTER:
                    rank = Rank.ALIKE
                elif rank == Rank.NEW and not (family and family.outcomes) and not self.screens[move.screen].is_dialog:
                    # Rows lead to an app's main pages, until a button of the bar has filtered or selected them.
                    rank = Rank.FIRST_ROW
            elif barren >= PUT_OFF_AFTER and not move.times and rank > Rank.EARLY:
                rank = max(rank, Rank.GESTURE)
            if move.use in done and not (move.times or self._saves(move)) and move.start is None:
                # The same control was used on another screen.
                rank = max(rank, Rank.ALIKE if move.disturbance else Rank.REPEAT)
            due.append((move, rank))
        return due

    def wear(self) -> list[float]:
        """For each screen, in steps: by how much its moves are put off because it has had its turn."""
        pages = [self._page_of(number) for number in range(len(self.screens))]
        spent = collections.Counter[int]()
        for page, screen in zip(pages, self.screens, strict=True):
            spent[page] += screen.steps
        return [
            (screen.steps + spent[page]) * WEAR_PER_STEP / 2 for page, screen in zip(pages, self.screens, strict=True)
        ]

    def _page_of(self, number: int) -> int:
        below = self.screens[number].below
        return number if below is None else self._page_of(below)

    def _known_ends(self) -> Iterator[tuple[Move, int]]:
        """Each move with the screen that it leads to. A shared control leads where it did from another screen."""
        usable = [move for move in self.moves.values() if move.misses < MAX_MISSES and move.start is None]
        taps = [move for move in usable if move.kind == "tap" and not (move.detail or move.disturbance)]
        ends = {(it.code, it.name): it.leads_to for it in taps if it.leads_to not in (None, it.screen)}
        yield from ((move, move.leads_to) for move in usable if move.leads_to is not None)
        for move in taps:
            to = ends.get((move.code, move.name))
            if to is not None and move.state == State.PENDING and not moves.LEAVES.search(move.name):
                yield move, to

    def ways(self, stack: list[int], starts: Iterable[tuple[Start, int]]) -> dict[int, Way]:
        """The cheapest known way to each screen: from one of `starts`, or from the last of the open screens."""
        edges = collections.defaultdict[int, list[tuple[Move, int]]](list)
        links: list[tuple[Move, int]] = []
        for move, to in self._known_ends():
            (links if move.kind == LINK else edges[move.screen]).append((move, to))
        order = itertools.count()
        found: list[tuple[int, int, int, Start | None, tuple[tuple[Move, int], ...]]] = [
            (RESTART_COST + start.depth, next(order), screen, start, ()) for start, screen in starts
        ]
        backs: tuple[tuple[Move, int], ...] = ()
        for screen, below in itertools.zip_longest(stack[::-1], stack[-2::-1]):
            found.append((len(backs), next(order), screen, None, backs))
            if below is None or self.back_from(screen).misses >= MAX_MISSES:
                break
            backs = (*backs, (self.back_from(screen), below))
        heapq.heapify(found)
        ways: dict[int, Way] = {}
        while found:
            cost, _, screen, start, path = heapq.heappop(found)
            if screen in ways:
                continue
            # A link is a way from anywhere, but a dear one: a person would tap.
            for move, to in [*edges[screen], *([] if ways else links)]:
                if move.kind == BACK and screen in stack[1:]:
                    continue  # The open screens tell where it leads now.
                price = RESTART_COST if move.kind == LINK or move.disturbance else 1
                heapq.heappush(found, (cost + price, next(order), to, start, (*path, (move, to))))
            ways[screen] = Way(cost, start, path)
        return ways


def variant_of(move: Move, **changes: object) -> Move:
    """The same move under other circumstances, as yet untried."""
    return structs.replace(move, state=State.PENDING, times=0, attempts=0, misses=0, leads_to=None, **changes)


def _rows_among(named: dict[tuple[str, str], Control]) -> set[tuple[str, str]]:
    """Those that show data. The different buttons that one helper function makes are not among them."""
    sizes = collections.Counter(code for code, _ in named)
    stems = collections.Counter((code, moves.without_numbers(name)) for code, name in named)
    return {
        (code, name)
        for (code, name), control in named.items()
        if control.is_lazy or sizes[code] > MAX_BUTTONS or stems[code, moves.without_numbers(name)] > 2
    }
