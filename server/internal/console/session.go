package console

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"net/http"
	"regexp"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

const cookieName = "carryover_session"

var (
	errSignedOut = status.Error(codes.Unauthenticated, "you are not signed in")
	printable    = regexp.MustCompile(`^[!-~]+$`)
	ownPage      = regexp.MustCompile(`^[a-z]+(\?[!-~]*)?$`)
)

// signedIn lets a page act as the visitor's session.
func signedIn(p page) page {
	return func(v *visit) error {
		cookie, err := v.r.Cookie(cookieName)
		if err != nil {
			if v.r.Method == http.MethodPost {
				return errSignedOut
			}
			return v.redirect(link("sign-in", "next", v.Next()))
		}
		v.present(cookie.Value)
		if v.Me, err = v.sessions.GetSession(v.ctx, &pb.GetSessionRequest{}); err != nil {
			if status.Code(err) == codes.Unauthenticated {
				v.setCookie("", -1)
			}
			return err
		}
		// It is derived from the session, so every replica agrees on it, and only the cookie's holder can know it.
		sum := sha256.Sum256([]byte("csrf " + cookie.Value))
		v.CSRF = base64.RawURLEncoding.EncodeToString(sum[:])
		if v.r.Method == http.MethodPost && subtle.ConstantTimeCompare([]byte(v.r.PostForm.Get("csrf")), []byte(v.CSRF)) != 1 {
			return errForged
		}
		return p(v)
	}
}

func forAdmins(p page) page {
	return signedIn(func(v *visit) error {
		if !v.Admin() {
			return errAdminsOnly
		}
		return p(v)
	})
}

func (v *visit) present(secret string) {
	v.ctx = metadata.AppendToOutgoingContext(v.ctx, "authorization", "Bearer "+secret)
}

// setCookie is Lax, so that a link from a ticket opens signed in. No GET changes anything.
func (v *visit) setCookie(token string, maxAge int) {
	http.SetCookie(v.w, &http.Cookie{
		Name: cookieName, Value: token, Path: Path, MaxAge: maxAge, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: v.r.TLS != nil || v.r.Header.Get("X-Forwarded-Proto") == "https",
	})
}

// Next is the page to return to after signing in. It is empty for the overview, and is never another site's.
func (v *visit) Next() string {
	next := strings.TrimPrefix(v.r.URL.RequestURI(), Path)
	switch v.r.URL.Path {
	case Path + "sign-in":
		next = v.Form.Get("next")
	case Path + "retry", Path + "export": // they have no page
		return ""
	}
	if !ownPage.MatchString(next) {
		return ""
	}
	return next
}

// Opened reports whether the visitor opened this address themselves. A sign-in link from another site needs a click.
func (v *visit) Opened() bool { return v.r.Header.Get("Sec-Fetch-Site") == "none" }

func (v *visit) showSignIn() error { return v.render("sign-in", nil) }

func (v *visit) signIn() error {
	secret := strings.TrimSpace(cmp.Or(v.r.PostForm.Get("key"), v.r.PostForm.Get("code")))
	if !printable.MatchString(secret) {
		return status.Error(codes.Unauthenticated, "that is not a key: check that it was copied whole and alone")
	}
	v.present(secret)
	session, err := v.sessions.CreateSession(v.ctx, &pb.CreateSessionRequest{})
	if status.Code(err) == codes.PermissionDenied {
		err = status.Error(codes.PermissionDenied, "the console needs an admin's or a curator's key that is not bound to one user")
	}
	if err != nil {
		return v.retry(err, (*visit).showSignIn)
	}
	v.setCookie(session.GetToken(), 0)
	return v.redirect(v.Next())
}

func (v *visit) signOut() error {
	if _, err := v.sessions.DeleteSession(v.ctx, &pb.DeleteSessionRequest{}); err != nil {
		return err
	}
	v.setCookie("", -1)
	return v.redirect(link("sign-in", "done", "out"))
}
