// Package console serves the pages on which admins and curators look after memory. It is a client of
// the gRPC services, and sends them the visitor's session, so it has no authority of its own.
package console

import (
	"log/slog"
	"net/http"

	"google.golang.org/grpc"

	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// Path is where the console is served. All its pages are directly beneath it, and link to each other relatively.
const Path = "/console/"

const contentPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

type console struct {
	admin         pb.AdminServiceClient
	sessions      pb.SessionServiceClient
	working       pb.WorkingServiceClient
	access        pb.AccessServiceClient
	semantic      pb.SemanticServiceClient
	episodic      pb.EpisodicServiceClient
	conversations pb.ConversationServiceClient
	tasks         pb.TaskServiceClient
	approvals     pb.ApprovalServiceClient
	recall        pb.RecallServiceClient
	erasure       pb.ErasureServiceClient
	archive       pb.ArchiveServiceClient

	log *slog.Logger
}

// Handler serves the console as a client of the services behind conn.
func Handler(conn grpc.ClientConnInterface, log *slog.Logger) http.Handler {
	c := &console{
		admin: pb.NewAdminServiceClient(conn), access: pb.NewAccessServiceClient(conn), semantic: pb.NewSemanticServiceClient(conn),
		episodic: pb.NewEpisodicServiceClient(conn), conversations: pb.NewConversationServiceClient(conn),
		tasks: pb.NewTaskServiceClient(conn), approvals: pb.NewApprovalServiceClient(conn), recall: pb.NewRecallServiceClient(conn),
		sessions: pb.NewSessionServiceClient(conn), working: pb.NewWorkingServiceClient(conn),
		erasure: pb.NewErasureServiceClient(conn), archive: pb.NewArchiveServiceClient(conn), log: log,
	}
	routes := http.NewServeMux()
	get := func(name string, p page) { routes.Handle("GET "+Path+name, c.serve(p)) }
	post := func(name string, p page) { routes.Handle("POST "+Path+name, c.serve(p)) }

	get("assets/{file}", serveAsset)
	get("sign-in", (*visit).showSignIn)
	post("sign-in", (*visit).signIn)
	post("sign-out", signedIn((*visit).signOut))

	get("{$}", signedIn((*visit).showOverview))
	post("retry", signedIn((*visit).retryDigests))
	get("users", signedIn((*visit).showScopes))
	get("facts", signedIn((*visit).showFacts))
	post("facts", signedIn((*visit).addFact))
	get("fact", signedIn((*visit).showFact))
	post("fact", signedIn((*visit).changeFact))
	get("review", signedIn((*visit).showReviews))
	post("review", signedIn((*visit).decideReviews))
	get("conversations", signedIn((*visit).showConversations))
	get("conversation", signedIn((*visit).showConversation))
	get("recall", signedIn((*visit).showRecall))
	get("erase", signedIn((*visit).previewErasure))
	post("erase", signedIn((*visit).erase))

	get("policy", forAdmins((*visit).showPolicy))
	post("policy", forAdmins((*visit).submitPolicy))
	get("keys", forAdmins((*visit).showKeys))
	post("keys", forAdmins((*visit).changeKeys))
	get("audit", forAdmins((*visit).showAudit))
	get("data", forAdmins((*visit).showData))
	post("export", forAdmins((*visit).export))
	get("", signedIn(func(*visit) error { return errNoPage }))

	sameOrigin := http.NewCrossOriginProtection()
	sameOrigin.SetDenyHandler(c.serve(func(v *visit) error {
		v.Form = nil // another site wrote it, so it is not shown
		return errForged
	}))
	return guarded(sameOrigin.Handler(routes))
}

func guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}
