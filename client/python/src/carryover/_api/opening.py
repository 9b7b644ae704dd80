from collections.abc import Sequence

from carryover._codec import build, read
from carryover._connection import operation
from carryover._proto import resume_pb2 as pb
from carryover._transport import Steps
from carryover._types.conversations import HistoryOwner, JoinKeys, Snapshot
from carryover._types.opening import CurrentFact, Opened
from carryover._types.work import Authority


class Opening:
    @operation
    def open_conversation(
        self,
        user: str,
        conversation: str = "",
        query: str = "",
        *,
        latest: bool = False,
        agent: str = "",
        token_budget: int | None = None,
        profile: bool | None = None,
        spaces: Sequence[str] = (),
        current_facts: Sequence[CurrentFact] = (),
        authority: Authority | None = None,
        join_keys: JoinKeys | None = None,
        history_owner: HistoryOwner | None = None,
        history_as_events: bool = False,
        include_sensitive: bool = False,
        snapshot: Snapshot | None = None,
    ) -> Steps[Opened]:
        """Returns all that an agent needs to carry on, within one budget. Name a conversation, or say `latest`."""
        reply = yield build(
            pb.OpenConversationRequest,
            user=user,
            conversation=conversation,
            query=query,
            latest=latest,
            agent=agent,
            token_budget=token_budget,
            profile=profile,
            spaces=spaces,
            current_facts=current_facts,
            authority=authority,
            join_keys=join_keys,
            history_owner=history_owner,
            history_as_events=history_as_events,
            include_sensitive=include_sensitive,
            snapshot=snapshot,
        )
        return read(Opened, reply)
