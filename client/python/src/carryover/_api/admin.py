from carryover._codec import build, read
from carryover._connection import operation
from carryover._proto import admin_pb2 as pb
from carryover._transport import Steps
from carryover._types.admin import Policy


class Admin:
    @operation
    def get_policy(self, version: int | None = None) -> Steps[Policy]:
        """Returns a write policy: by default, the one in force."""
        reply = yield build(pb.GetPolicyRequest, version=version)
        return read(Policy, reply.policy)

    @operation
    def set_policy(self, yaml: str, *, expected_version: int | None = None, dry_run: bool = False) -> Steps[Policy]:
        """Checks a write policy and makes it the next version."""
        reply = yield build(pb.SetPolicyRequest, yaml=yaml, expected_version=expected_version, dry_run=dry_run)
        return read(Policy, reply.policy)
