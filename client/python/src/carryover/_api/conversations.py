from carryover._codec import build, read
from carryover._connection import operation
from carryover._pages import Pages, listing
from carryover._proto import conversation_pb2 as pb
from carryover._transport import Steps
from carryover._types.conversations import Conversation, HistoryOwner, JoinKeys, ProviderHandle, Snapshot, Window
from carryover._types.events import Summary
from carryover._types.manifest import Manifest


class Conversations:
    @operation
    def create_conversation(
        self,
        user: str,
        conversation: str = "",
        *,
        title: str = "",
        agent: str = "",
        history_owner: HistoryOwner | None = None,
        keep_copy: bool = False,
        standalone: bool = False,
        handle: ProviderHandle | None = None,
        parent: str = "",
        parent_call_id: str = "",
        join_keys: JoinKeys | None = None,
        snapshot: Snapshot | None = None,
        learn_from_snapshot: bool = False,
    ) -> Steps[Conversation]:
        """Declares a conversation. An ordinary one needs no such call, and comes into being on its first write."""
        reply = yield build(
            pb.CreateConversationRequest,
            user=user,
            conversation=conversation,
            title=title,
            agent=agent,
            history_owner=history_owner,
            keep_copy=keep_copy,
            standalone=standalone,
            handle=handle,
            parent=parent,
            parent_call_id=parent_call_id,
            join_keys=join_keys,
            snapshot=snapshot,
            learn_from_snapshot=learn_from_snapshot,
        )
        return read(Conversation, reply.conversation)

    @operation
    def get_conversation(self, user: str, conversation: str) -> Steps[Conversation]:
        """Raises NotFoundError for an unknown one."""
        reply = yield build(pb.GetConversationRequest, user=user, conversation=conversation)
        return read(Conversation, reply.conversation)

    @listing
    def list_conversations(
        self, user: str, *, agent: str = "", parent: str = "", open_only: bool = False
    ) -> Pages[Conversation]:
        """Lists a user's conversations, or a parent's subagents, the last created first."""
        request = build(pb.ListConversationsRequest, user=user, agent=agent, parent=parent, open_only=open_only)
        return Pages(Conversation, "conversations", request)

    @listing
    def find_conversations(self, join_key: str, *, user: str = "") -> Pages[Conversation]:
        """Looks up a run id, a trace id or a provider's id."""
        return Pages(Conversation, "conversations", build(pb.FindConversationsRequest, join_key=join_key, user=user))

    @operation
    def update_conversation(
        self,
        user: str,
        conversation: str,
        *,
        title: str | None = None,
        handle: ProviderHandle | None = None,
        join_keys: JoinKeys | None = None,
    ) -> Steps[Conversation]:
        """Changes what is given. Join keys are added to those that it has."""
        reply = yield build(
            pb.UpdateConversationRequest,
            user=user,
            conversation=conversation,
            title=title,
            handle=handle,
            join_keys=join_keys,
        )
        return read(Conversation, reply.conversation)

    @operation
    def fork_conversation(
        self, user: str, conversation: str, fork: str = "", *, at_seq: int | None = None, title: str = ""
    ) -> Steps[Conversation]:
        """Starts a conversation with a copy of this history, up to `at_seq`."""
        reply = yield build(
            pb.ForkConversationRequest, user=user, conversation=conversation, fork=fork, at_seq=at_seq, title=title
        )
        return read(Conversation, reply.conversation)

    @operation
    def close_conversation(self, user: str, conversation: str) -> Steps[Conversation]:
        """Ends writing for good, and discards what lives no longer than the conversation."""
        reply = yield build(pb.CloseConversationRequest, user=user, conversation=conversation)
        return read(Conversation, reply.conversation)

    @operation
    def get_window(
        self, user: str, conversation: str, *, token_budget: int | None = None, max_events: int | None = None
    ) -> Steps[Window]:
        """Returns as much of the history as fits, in a shape that a model accepts."""
        reply = yield build(
            pb.GetWindowRequest, user=user, conversation=conversation, token_budget=token_budget, max_events=max_events
        )
        return read(Window, reply.window)

    @operation
    def compact_conversation(
        self, user: str, conversation: str, to_seq: int, summary: str = "", *, manifest: Manifest | None = None
    ) -> Steps[Summary]:
        """Has a summary stand in for the start of the history in windows. Given none, the server writes one."""
        reply = yield build(
            pb.CompactConversationRequest,
            user=user,
            conversation=conversation,
            to_seq=to_seq,
            summary=summary,
            manifest=manifest,
        )
        return read(Summary, reply.summary)

    @operation
    def get_snapshot(self, user: str, conversation: str) -> Steps[Snapshot]:
        """Returns the history as a value, which `create_conversation` loads back."""
        reply = yield build(pb.GetSnapshotRequest, user=user, conversation=conversation)
        return read(Snapshot, reply.snapshot)
