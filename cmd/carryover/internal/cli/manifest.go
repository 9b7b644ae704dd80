package cli

import (
	"github.com/spf13/pflag"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// manifestFlags has --for-run and not --run-id, so that a variable set for joining shortens no lifetime.
func manifestFlags(flags *pflag.FlagSet, m *pb.Manifest) {
	flags.StringVar(&m.Owner, "owner", "", "who answers for it, and can be asked for it again")
	enumFlag(flags, &m.Lifetime, "lifetime", "what ends it")
	flags.Var(duration(&m.Ttl), "ttl", "how long it lives")
	flags.StringVar(&m.RunId, "for-run", "", "hand it back only to the run with this `id`")
	flags.Var(duration(&m.FreshFor), "fresh-for", "how long it can be used as it is; then it is listed for refresh")
	flags.StringVar(&m.Sensitivity, "sensitivity", "", "its sensitive `category`, such as pii")
	enumFlag(flags, &m.Replay, "replay", "whether resumed work can use it as it is")
}

func duration(target **durationpb.Duration) pflag.Value {
	return into(target, "duration", func(text string) (*durationpb.Duration, error) {
		d, err := parsePositiveDuration(text)
		return durationpb.New(d), err
	})
}

func manifestFields(m *pb.Manifest) []show.Field {
	return []show.Field{
		{Name: "replay", Value: show.Enum(m.GetReplay())},
		{Name: "owner", Value: m.GetOwner()},
		{Name: "lifetime", Value: joined(" ", show.Enum(m.GetLifetime()), m.GetRunId(), show.Duration(m.GetTtl()))},
		{Name: "fresh for", Value: show.Duration(m.GetFreshFor())},
		{Name: "sensitivity", Value: m.GetSensitivity()},
	}
}
