package compat

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/carryover-memory/carryover/internal/servertest"
)

const protoPackage = "carryover.v1"

// caller is a client built from a release's own proto files. So it is blind to the fields
// that were added since, and to nothing else.
type caller struct {
	t       *testing.T
	conn    *grpc.ClientConn
	key     string
	methods map[protoreflect.Name]protoreflect.MethodDescriptor
}

func (r release) caller(t *testing.T, s *servertest.Server) caller {
	t.Helper()
	var set descriptorpb.FileDescriptorSet
	require.NoError(t, proto.Unmarshal(r.read(t, protoFile), &set))
	files, err := protodesc.NewFiles(&set)
	require.NoError(t, err)
	conn, err := grpc.NewClient(s.GRPCAddr, grpc.WithTransportCredentials(insecure.NewCredentials()))
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })

	c := caller{t, conn, servertest.OperatorKey, map[protoreflect.Name]protoreflect.MethodDescriptor{}}
	files.RangeFilesByPackage(protoPackage, func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			methods := file.Services().Get(i).Methods()
			for j := range methods.Len() {
				c.methods[methods.Get(j).Name()] = methods.Get(j)
			}
		}
		return true
	})
	return c
}

func (c caller) withKey(key string) caller {
	c.key = key
	return c
}

// call sends a request that is written in JSON. It must succeed.
func (c caller) call(rpc, request string) protoreflect.Message {
	c.t.Helper()
	method := c.methods[protoreflect.Name(rpc)]
	require.NotNil(c.t, method, "there is no RPC %s", rpc)
	in, out := dynamicpb.NewMessage(method.Input()), dynamicpb.NewMessage(method.Output())
	require.NoError(c.t, protojson.Unmarshal([]byte(request), in), rpc)
	ctx := metadata.AppendToOutgoingContext(c.t.Context(), "authorization", "Bearer "+c.key)
	require.NoError(c.t, c.conn.Invoke(ctx, fmt.Sprintf("/%s/%s", method.Parent().FullName(), rpc), in, out), "%s %.200s", rpc, request)
	return out
}

// ask returns a question's answer in JSON, less the fields that it ignores.
func (c caller) ask(q question) string {
	c.t.Helper()
	answer := c.call(q.RPC, q.Request)
	clearFields(answer, q.Ignore)
	text, err := protojson.Marshal(answer.Interface())
	require.NoError(c.t, err)
	return string(text)
}

// clearFields clears the fields with the given names, at any depth.
func clearFields(message protoreflect.Message, names []protoreflect.Name) {
	for _, name := range names {
		if field := message.Descriptor().Fields().ByName(name); field != nil {
			message.Clear(field)
		}
	}
	message.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		switch {
		case field.Message() == nil || field.IsMap():
		case field.IsList():
			for i := range value.List().Len() {
				clearFields(value.List().Get(i).Message(), names)
			}
		default:
			clearFields(value.Message(), names)
		}
		return true
	})
}
