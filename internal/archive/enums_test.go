package archive

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// storedNames spells an enum's values as the database does.
func storedNames(enum protoreflect.Enum, neverStored ...string) (names []string) {
	values := enum.Descriptor().Values()
	prefix := strings.TrimSuffix(string(values.ByNumber(0).Name()), "UNSPECIFIED")
	for i := 1; i < values.Len(); i++ {
		names = append(names, strings.ToLower(strings.TrimPrefix(string(values.Get(i).Name()), prefix)))
	}
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(neverStored, name) })
}

// A value that the API gains and records.go lacks would be exported, and then refused by every restore.
func TestEveryValueOfTheAPIsEnumsRestores(t *testing.T) {
	role := (&pb.Event{}).ProtoReflect().Descriptor().Fields().ByName("role")
	offered := map[string][]string{
		"conversation.history": storedNames(pb.HistoryOwner(0)),
		"event.role":           proto.GetExtension(role.Options(), pb.E_Rules).(*pb.FieldRules).GetIn(),
		"summary.origin":       storedNames(pb.Origin(0)),
		"digest.status":        storedNames(pb.DigestStatus(0)),
		"fact.status":          storedNames(pb.FactStatus(0)),
		"fact.kind":            storedNames(pb.Kind(0)),
		"fact.source":          storedNames(pb.Source(0)),
		"statement.source":     storedNames(pb.Source(0)),
		"statement.ends":       storedNames(pb.FactStatus(0), "current", "held", "declined"),
		"decision.origin":      storedNames(pb.Origin(0)),
		"decision.outcome":     storedNames(pb.Outcome(0)),
		"task.status":          storedNames(pb.TaskStatus(0)),
		"approval.status":      storedNames(pb.ApprovalStatus(0)),
		"effect.status":        storedNames(pb.EffectStatus(0), "new"),
	}
	notInTheAPI := []string{"scope.kind", "erasure.kind", "event.standing"}
	for _, kind := range Kinds {
		for _, f := range kind.fields {
			name := kind.Type + "." + f.name()
			if _, err := f.read([]byte(`"?"`)); err != nil && strings.HasPrefix(err.Error(), "must be one of") && !slices.Contains(notInTheAPI, name) {
				require.NotEmpty(t, offered[name], "say which enum %s follows", name)
			}
			for _, value := range offered[name] {
				_, err := f.read([]byte(strconv.Quote(value)))
				require.NoError(t, err, "add %q to %s in records.go", value, name)
			}
			delete(offered, name)
		}
	}
	assert.Empty(t, offered, "these are no fields")
}
