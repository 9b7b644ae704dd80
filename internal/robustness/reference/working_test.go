package reference

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"pgregory.net/rapid"

	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

type stateKey struct{ conversation, key string }

type entry struct {
	value    string
	revision int64
}

var (
	stateKeys  = []stateKey{{"", "k"}, {"", "K"}, {"a", "k"}, {"a_", "k"}}
	namespaces = [][]string{{"n"}, {"n", "o"}, {"n.o"}, {"no"}}
)

// newRevision accepts a revision that is greater than any before it.
func (u *user) newRevision(t *rapid.T, revision int64) int64 {
	require.Greater(t, revision, u.lastRevision)
	u.lastRevision = revision
	return revision
}

func (u *user) changeState(t *rapid.T) {
	at := oneOf(t, "key", stateKeys...)
	expected, want := anyExpectation(t, u.state[at].revision)
	if oneOf(t, "change", "put", "put", "delete") == "delete" {
		req := &pb.DeleteStateRequest{User: u.name, Conversation: at.conversation, Key: at.key, Revision: expected, RequestId: unique("request")}
		if _, ok := write(u, t, want, u.client.DeleteState, req); ok {
			delete(u.state, at)
		}
		return
	}
	req := &pb.PutStateRequest{User: u.name, Conversation: at.conversation, Key: at.key, Value: rapid.StringN(0, 4, -1).Draw(t, "value"), Revision: expected, RequestId: unique("request")}
	if got, ok := write(u, t, want, u.client.PutState, req); ok {
		if u.state[at] = (entry{req.Value, u.newRevision(t, got.Entry.Revision)}); at.conversation != "" {
			u.enter(at.conversation)
		}
	}
}

func (u *user) checkState(t *rapid.T) {
	for _, at := range stateKeys {
		got, err := u.client.GetState(u.ctx, &pb.GetStateRequest{User: u.name, Conversation: at.conversation, Key: at.key})
		require.Equal(t, unless(u.state[at].revision != 0, codes.NotFound), status.Code(err), "%v: %v", at, err)
		stored := entry{got.GetEntry().GetValue(), got.GetEntry().GetRevision()}
		require.Equal(t, u.state[at], stored, at)
	}
}

func describeDocument(d *pb.Document) string {
	return fmt.Sprintf("%q %s %s %d", d.Namespace, d.Key, d.Value, d.Revision)
}

func findDocument(documents []*pb.Document, change *pb.DocumentChange) int {
	return slices.IndexFunc(documents, func(d *pb.Document) bool { return slices.Equal(d.Namespace, change.Namespace) && d.Key == change.Key })
}

// changeDocuments makes a batch of puts and deletions, of which all happen or none.
func (u *user) changeDocuments(t *rapid.T) {
	req, want := &pb.ChangeDocumentsRequest{User: u.name, RequestId: unique("request")}, codes.OK
	for i := range rapid.IntRange(1, 3).Draw(t, "changes") {
		change := &pb.DocumentChange{Namespace: oneOf(t, "namespace", namespaces...), Key: oneOf(t, "key", "k", "K")}
		if number := rapid.IntRange(0, 3).Draw(t, "number"); number < 3 {
			change.Value = new(fmt.Sprintf(`{"number": %d}`, number))
		}
		if i == 0 { // a later change's revision may be one that is not known yet
			var revision int64
			if at := findDocument(u.documents, change); at >= 0 {
				revision = u.documents[at].Revision
			}
			change.Revision, want = anyExpectation(t, revision)
		}
		req.Changes = append(req.Changes, change)
	}
	if oneOf(t, "a stale last change", false, false, false, true) {
		req.Changes = append(req.Changes, &pb.DocumentChange{Namespace: namespaces[0], Key: "absent", Revision: new(int64(1))})
		want = cmp.Or(want, codes.Aborted)
	}
	got, _ := write(u, t, want, u.client.ChangeDocuments, req)
	for i, written := range got.GetDocuments() {
		change := req.Changes[i]
		if at := findDocument(u.documents, change); at >= 0 {
			u.documents = slices.Delete(u.documents, at, at+1)
		}
		if change.Value != nil {
			u.documents = slices.Insert(u.documents, 0, &pb.Document{Namespace: change.Namespace, Key: change.Key, Value: *change.Value, Revision: u.newRevision(t, written.Revision)})
		}
	}
}

func (u *user) checkDocuments(t *rapid.T) {
	req := &pb.SearchDocumentsRequest{User: u.name, NamespacePrefix: oneOf(t, "prefix", nil, nil, []string{"n"}, []string{"n", "o"}), Limit: new(oneOf[int32](t, "limit", 10, 2))}
	req.Filter = oneOf(t, "filter", "", "", `{"number": 1}`)
	want := slices.DeleteFunc(slices.Clone(u.documents), func(d *pb.Document) bool {
		return !slices.Equal(d.Namespace[:min(len(d.Namespace), len(req.NamespacePrefix))], req.NamespacePrefix) || (req.Filter != "" && d.Value != req.Filter)
	})
	var got []string
	for more := true; more; {
		page, err := u.client.SearchDocuments(u.ctx, req)
		require.NoError(t, err)
		for _, match := range page.Matches {
			got = append(got, describeDocument(match.Document))
		}
		req.Offset, more = page.GetNextOffset(), page.NextOffset != nil
	}
	require.Equal(t, describeAll(want, describeDocument), got, "%v", req)
}
