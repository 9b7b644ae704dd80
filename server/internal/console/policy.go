package console

import (
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

type policyPage struct {
	InForce *pb.Policy
	// Draft is what the editor holds, and Base the version that it started from.
	Draft string
	Base  int64
	Valid bool
	Trial *pb.TryPolicyResponse
}

func (v *visit) showPolicy() error { return v.renderPolicy(policyPage{}) }

func (v *visit) renderPolicy(p policyPage) error {
	found, err := v.admin.GetPolicy(v.ctx, &pb.GetPolicyRequest{})
	if err != nil {
		return err
	}
	p.InForce = found.GetPolicy()
	p.Draft, p.Base = p.InForce.GetYaml(), p.InForce.GetVersion()
	if v.r.PostForm.Has("yaml") {
		p.Draft = v.typed("yaml")
	}
	if v.r.PostForm.Has("base") {
		p.Base = v.number("base")
	}
	return v.render("policy", p)
}

func (v *visit) submitPolicy() error {
	var (
		draft = v.typed("yaml")
		p     policyPage
		err   error
	)
	switch v.Form.Get("action") {
	case "check":
		_, err = v.admin.SetPolicy(v.ctx, &pb.SetPolicyRequest{Yaml: draft, DryRun: true})
		p.Valid = true
	case "try":
		p.Trial, err = v.semantic.TryPolicy(v.ctx, &pb.TryPolicyRequest{Policy: draft, Text: v.typed("text"), User: v.Form.Get("against")})
	case "save":
		if _, err = v.admin.SetPolicy(v.ctx, &pb.SetPolicyRequest{Yaml: draft, ExpectedVersion: new(v.number("base"))}); err == nil {
			return v.redirect(link("policy", "done", "policy"))
		}
		if status.Code(err) == codes.Aborted {
			v.r.PostForm.Del("base") // they have now been told
			err = status.Error(codes.Aborted, "someone else saved a policy while you were editing, so yours was not saved. Compare it with theirs below, and save again to replace it")
		}
	default:
		err = errNoAction
	}
	if err != nil {
		return v.retry(err, (*visit).showPolicy)
	}
	return v.renderPolicy(p)
}
