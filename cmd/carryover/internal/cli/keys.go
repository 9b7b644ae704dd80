package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/carryover-memory/carryover/client"
	"github.com/carryover-memory/carryover/cmd/carryover/internal/show"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

func (a *app) keys() *cobra.Command {
	return group("keys", "Create, list, rotate and revoke API keys", a.keysCreate(), a.keysList(), a.keysGrant(), a.keysUpdate(), a.keysRotate(), a.keysRevoke())
}

func (a *app) keysCreate() *cobra.Command {
	var (
		req    pb.CreateKeyRequest
		spaces spaceGrants
		terms  keyTerms
	)
	cmd := &cobra.Command{
		Use: "create", Short: "Make a key and print it, this once", Args: cobra.NoArgs,
		Example: "  carryover keys create --role agent --name helpdesk --read handbook --ttl 2160h --calls-per-minute 600",
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			req.Grants, req.RateLimit = spaces.grants(), terms.rateLimit()
			if terms.ttl != nil {
				req.Expiration = &pb.CreateKeyRequest_Ttl{Ttl: terms.ttl}
			} else if terms.expires != nil {
				req.Expiration = &pb.CreateKeyRequest_ExpireTime{ExpireTime: terms.expires}
			}
			resp, err := c.CreateKey(ctx, &req)
			if err != nil {
				return err
			}
			key, whom := resp.GetKey(), "any user"
			if key.GetUser() != "" {
				whom = "the user " + key.GetUser()
			}
			a.out.Notef("Created the %s key %s, for %s in the tenant %s%s. It cannot be shown again.",
				key.GetRole(), key.GetId(), whom, key.GetTenant(), when(key.GetExpireTime() != nil, ", until "+show.Time(key.GetExpireTime())))
			return a.print(resp, func() { a.out.Linef("%s", resp.GetSecret()) })
		}),
	}
	cmd.Flags().Var(oneOf(&req.Role, "agent", "summarizer", "curator", "admin"), "role", "agent, summarizer, curator or admin")
	tenantFlag(cmd, &req.Tenant)
	cmd.Flags().Var(nonEmpty(&req.User), "user", "the only user that it may act for (default: any)")
	cmd.Flags().StringVar(&req.Name, "name", "", "shown as the actor of what it does (default: the role)")
	spaces.addFlags(cmd)
	terms.addFlags(cmd)
	exclusive(cmd, "ttl", "expires")
	required(cmd, "role")
	return cmd
}

func (a *app) keysList() *cobra.Command {
	var req pb.ListKeysRequest
	cmd := &cobra.Command{
		Use: "list", Short: "List a tenant's keys", Args: cobra.NoArgs,
		Example: "  carryover keys list",
		RunE: a.calling(func(ctx context.Context, c *client.Client, _ []string) error {
			keys, err := collect(c.Keys(ctx, &req))
			if err != nil {
				return err
			}
			return printList(a, &pb.ListKeysResponse{Keys: keys}, keys, "No keys. Make one with 'carryover keys create'.", a.keyTable)
		}),
	}
	tenantFlag(cmd, &req.Tenant)
	return cmd
}

func tenantFlag(cmd *cobra.Command, tenant *string) {
	cmd.Flags().Var(nonEmpty(tenant), "tenant", "the tenant; only the operator may name another than the caller's")
}

type spaceGrants struct{ read, write []string }

func (s *spaceGrants) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&s.read, "read", nil, "a shared `space` that it may read; repeat for more")
	cmd.Flags().StringSliceVar(&s.write, "write", nil, "a shared `space` that it may read and write; repeat for more")
}

func (s *spaceGrants) grants() []*pb.Grant {
	var grants []*pb.Grant
	for _, space := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.read, s.write)))) {
		grants = append(grants, &pb.Grant{Space: space, Write: slices.Contains(s.write, space)})
	}
	return grants
}

// keyTerms is how long a key lasts, and how fast it may call.
type keyTerms struct {
	ttl       *durationpb.Duration
	expires   *timestamppb.Timestamp
	perMinute *int32
	burst     int32
}

func (t *keyTerms) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var(duration(&t.ttl), "ttl", "how long it lasts from now")
	flags.Var(timestamp(&t.expires), "expires", "when it ends")
	flags.Var(optional(&t.perMinute, "int", parseCount[int32]), "calls-per-minute", "its rate limit on each replica, or 0 for none")
	flags.Var(into(&t.burst, "int", parseCount[int32]), "burst", "how many calls may come at once (default: a minute's)")
}

func (t *keyTerms) rateLimit() *pb.RateLimit {
	if t.perMinute == nil && t.burst == 0 {
		return nil
	}
	return &pb.RateLimit{CallsPerMinute: *cmp.Or(t.perMinute, new(int32)), Burst: t.burst}
}

func (a *app) keyTable(keys []*pb.Key) {
	a.out.Table([]string{"ID", "NAME", "ROLE", "TENANT", "USER", "STATUS", "CREATED", "EXPIRES", "LIMIT", "SPACES"}, rows(keys, func(key *pb.Key) []string {
		var spaces []string
		for _, grant := range key.GetGrants() {
			spaces = append(spaces, grant.GetSpace()+":read"+when(grant.GetWrite(), "+write"))
		}
		limit := key.GetRateLimit()
		return []string{
			key.GetId(), key.GetName(), key.GetRole(), key.GetTenant(), key.GetUser(), show.Enum(key.GetStatus()),
			show.Time(key.GetCreateTime()), show.Time(key.GetExpireTime()),
			when(limit != nil, fmt.Sprintf("%d/min", limit.GetCallsPerMinute())) + when(limit.GetBurst() > 0, fmt.Sprintf(",burst=%d", limit.GetBurst())),
			strings.Join(spaces, " "),
		}
	}))
}
