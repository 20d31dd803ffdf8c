package login

import (
	"errors"
	"net/http"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/google/go-github/v66/github"
)

// LacksRulesets reports whether err, from a read of a branch's rules, comes from where there cannot be any.
func LacksRulesets(site Site, err error) bool {
	answer, ok := errors.AsType[*github.ErrorResponse](err)
	if !ok {
		return false
	}
	switch answer.Response.StatusCode {
	case http.StatusForbidden: // a private repository on the free plan
		return strings.Contains(strings.ToLower(answer.Message), "upgrade")
	case http.StatusNotFound: // an Enterprise Server from before rulesets
		return auth.IsEnterprise(string(site))
	}
	return false
}
