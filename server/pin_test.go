package server_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/servertest"
	"github.com/carryover-memory/carryover/memory"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func TestAPinPassesToTheFactThatSupersedesIt(t *testing.T) {
	eachServer(t, func(t *testing.T, s *servertest.Server) {
		ctx := t.Context()
		must(s.SetPolicy(ctx, &pb.SetPolicyRequest{Yaml: "lifetimes: {profile: 30d}"}))
		oslo := addFact(t, s.Client, "I live in Oslo.")
		require.NotNil(t, oslo.ExpireTime)
		must(s.PinFact(ctx, &pb.PinFactRequest{User: ada, Id: oslo.Id}))

		lima := must(s.SupersedeFact(ctx, &pb.SupersedeFactRequest{User: ada, Id: oslo.Id, Text: "I live in Lima."})).Fact
		assert.True(t, lima.Pinned)
		assert.Nil(t, lima.ExpireTime)
		_, err := s.As("agent").RetractFact(ctx, &pb.RetractFactRequest{User: ada, Id: lima.Id, Reason: "moved", Source: pb.Source_SOURCE_USER})
		require.ErrorIs(t, err, memory.ErrPrecondition)

		assert.True(t, addFact(t, s.Client, "I live in Quito.").Pinned, "superseded by its key")
		assert.False(t, must(s.GetFact(ctx, &pb.GetFactRequest{User: ada, Id: lima.Id})).Fact.Pinned, "an ended version has no pin")
		assert.True(t, must(s.RestoreFact(ctx, &pb.RestoreFactRequest{User: ada, Id: oslo.Id, Reason: "back"})).Fact.Pinned)

		must(s.PinFact(ctx, &pb.PinFactRequest{User: ada, Id: oslo.Id, Unpin: true}))
		assert.False(t, addFact(t, s.Client, "I live in Rome.").Pinned)
	})
}
