package e2e

import (
	"runtime"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/carryover-memory/carryover/internal/embed/embedtest"
	"github.com/carryover-memory/carryover/internal/embed/endpoint/endpointtest"
	"github.com/carryover-memory/carryover/internal/testbin"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// forbidConnections has the kernel kill any process that this test starts, if it
// calls connect. That covers every dialer, and look-ups in the DNS as well.
func forbidConnections(t *testing.T) {
	t.Helper()
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}, // the call's number
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_CONNECT, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_KILL_PROCESS},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	runtime.LockOSThread() // for good, so that the thread ends with the test

	require.NoError(t, unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{})) // such a kill would leave a core file
	require.NoError(t, unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
	_, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(program)))
	require.Zero(t, errno)
}

func TestWithTheModelCachedTheServerOpensNoConnectionOfAnyKind(t *testing.T) {
	t.Parallel()
	embedtest.Encoder(t)
	testbin.Path(t)
	ctx, fake := t.Context(), endpointtest.New(t, 8)
	forbidConnections(t)

	s := testbin.Start(t)
	c := connect(t, s, s.AdminKey) // which dials from another thread
	must(c.AppendEvents(ctx, &pb.AppendEventsRequest{User: "ada", Conversation: "c", Wait: true, Events: []*pb.Event{{Role: "user", Text: "I keep bees."}}}))
	assert.False(t, must(c.Recall(ctx, &pb.RecallRequest{User: "ada", Query: "honey"})).WordsOnly)
	must(c.OpenConversation(ctx, &pb.OpenConversationRequest{User: "ada", Conversation: "d", Query: "honey"}))
	must(c.EraseUser(ctx, &pb.EraseUserRequest{User: "ada"}))
	require.NoError(t, s.Stop())

	withEndpoint := testbin.NewEnv(t).Run(t, "serve", "--embedding-url", fake.URL, "--model", "words")
	assert.Equal(t, -1, withEndpoint.Code, "one that does connect must be killed")
}
