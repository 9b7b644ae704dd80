from collections.abc import Iterable

from carryover._codec import build, read
from carryover._connection import operation
from carryover._pages import Pages, listing
from carryover._proto import episodic_pb2 as pb
from carryover._transport import Steps
from carryover._types.conversations import HistoryOwner, JoinKeys, ProviderHandle
from carryover._types.events import Appended, Event, Replaced, Summary


class Events:
    @operation
    def append(
        self,
        user: str,
        conversation: str,
        events: str | Event | Iterable[Event],
        *,
        wait: bool = False,
        expected_seq: int | None = None,
        agent: str = "",
        history_owner: HistoryOwner | None = None,
        handle: ProviderHandle | None = None,
        join_keys: JoinKeys | None = None,
        request_id: str = "",
    ) -> Steps[Appended]:
        """Stores events, all or none. A string is what the user said. `wait` returns once facts have been learned."""
        reply = yield build(
            pb.AppendEventsRequest,
            user=user,
            conversation=conversation,
            events=_listed(events),
            wait=wait,
            expected_seq=expected_seq,
            agent=agent,
            history_owner=history_owner,
            handle=handle,
            join_keys=join_keys,
            request_id=request_id,
        )
        return read(Appended, reply)

    @operation
    def replace_events(
        self,
        user: str,
        conversation: str,
        events: str | Event | Iterable[Event] = (),
        *,
        from_seq: int | None = None,
        last: int | None = None,
        expected_seq: int | None = None,
        keep_in_memory: bool = False,
        request_id: str = "",
    ) -> Steps[Replaced]:
        """Cuts the history from `from_seq` on, or its `last` so many events, and appends. It erases nothing."""
        reply = yield build(
            pb.ReplaceEventsRequest,
            user=user,
            conversation=conversation,
            events=_listed(events),
            from_seq=from_seq,
            last=last,
            expected_seq=expected_seq,
            keep_in_memory=keep_in_memory,
            request_id=request_id,
        )
        return read(Replaced, reply)

    @listing
    def list_events(
        self,
        user: str,
        conversation: str,
        *,
        after_seq: int = 0,
        before_seq: int = 0,
        last: int | None = None,
        newest_first: bool = False,
    ) -> Pages[Event]:
        """Reads a history, oldest first. An unknown one is empty."""
        part = build(pb.EventRange, after_seq=after_seq, before_seq=before_seq, last=last, newest_first=newest_first)
        request = build(pb.ListEventsRequest, user=user, conversation=conversation, range=part, page_size=1000)
        return Pages(Event, "events", request)

    @listing
    def list_summaries(self, user: str, conversation: str) -> Pages[Summary]:
        """Reads the summaries that digests wrote, in order."""
        return Pages(Summary, "summaries", build(pb.ListSummariesRequest, user=user, conversation=conversation))

    @operation
    def replace_summary(self, user: str, conversation: str, from_seq: int, text: str, *, reason: str) -> Steps[Summary]:
        """Rewrites the summary that starts at `from_seq`. It needs a curator's key."""
        reply = yield build(
            pb.ReplaceSummaryRequest, user=user, conversation=conversation, from_seq=from_seq, text=text, reason=reason
        )
        return read(Summary, reply.summary)


def _listed(events: str | Event | Iterable[Event]) -> Iterable[Event]:
    if isinstance(events, str):
        return [Event("user", events)]
    return [events] if isinstance(events, Event) else events
