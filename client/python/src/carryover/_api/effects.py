from carryover._codec import build, read
from carryover._connection import operation
from carryover._pages import Pages, listing
from carryover._proto import effect_pb2 as pb
from carryover._transport import Steps
from carryover._types.work import Begun, Effect, EffectStatus


class Effects:
    @operation
    def begin_effect(self, user: str, conversation: str, key: str) -> Steps[Begun]:
        """Answers "new" to exactly one call for each of the user's keys. It is never retried."""
        reply = yield build(pb.BeginEffectRequest, user=user, conversation=conversation, key=key)
        return read(Begun, reply)

    @operation
    def complete_effect(self, user: str, key: str, result: str = "") -> Steps[None]:
        """Records the result, which later calls of `begin_effect` get."""
        yield build(pb.CompleteEffectRequest, user=user, key=key, result=result)

    @operation
    def abandon_effect(self, user: str, key: str) -> Steps[None]:
        """Frees the key. Call it only when you know that the effect did not happen."""
        yield build(pb.AbandonEffectRequest, user=user, key=key)

    @listing
    def list_effects(self, user: str, *, status: EffectStatus | None = None, conversation: str = "") -> Pages[Effect]:
        """Lists effects, the last begun first."""
        request = build(pb.ListEffectsRequest, user=user, status=status, conversation=conversation)
        return Pages(Effect, "effects", request)
