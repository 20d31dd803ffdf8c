package owners

import (
	"errors"
	"net/http"

	"github.com/safegh/safegh/internal/lazy"
	"github.com/safegh/safegh/internal/login"
)

// A forbiddenError is GitHub's answer that the token may not ask. Unlike a rate limit, it does not pass.
type forbiddenError struct {
	message string
	// signOn is the page at which the user authorises the token for an organisation's SAML, if GitHub names one.
	signOn string
}

func (e *forbiddenError) Error() string { return e.message }

// The header reads "required; url=LINK". A message has the link in a sentence.
var signOnLink = lazy.Regexp(`https://[^\s"'<>]+/sso\b(?:[^\s"'<>]*[^\s"'<>.,;)])?`)

func forbidden(message string, header http.Header) error {
	link := signOnLink().FindString(header.Get("X-GitHub-SSO") + " " + message)
	return &forbiddenError{message: message, signOn: link}
}

func signOnOf(err error) string {
	if refusal, ok := errors.AsType[*forbiddenError](err); ok {
		return refusal.signOn
	}
	return ""
}

func isForbidden(err error) bool { return errors.As(err, new(*forbiddenError)) }

// barred reports whether GitHub turned a question away that its other API may answer. Each has its own budget.
func barred(err error) bool {
	return isForbidden(err) || errors.As(err, new(*login.RateLimitError))
}
