package fakegithub

import (
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// The tokens that every server accepts, on all its hosts.
const (
	// Token is mona's, with gh's default scopes: repo, read:org, gist and workflow.
	Token = "gho_fakeDefaultScopes0000000000000000000"
	// ProjectToken adds the project scope.
	ProjectToken = "gho_fakeProjectScope00000000000000000000"
	// FullToken has every scope that the server checks.
	FullToken = "ghp_fakeEveryScope0000000000000000000000"
	// ActionsToken is an App's. It has no viewerPermission, and may reply to a
	// review thread but not resolve one.
	ActionsToken = "ghs_fakeActionsToken00000000000000000000"
)

type token struct {
	viewer *Node // what Query.viewer returns
	author *Node // who its writes are credited to
	scopes []string
	app    bool
	lacks  []Permission
}

func (s *Server) issueTokens() {
	defaults := []string{"gist", "read:org", "repo", "workflow"}
	s.AddToken(Token, defaults...)
	s.AddToken(ProjectToken, slices.Concat(defaults, []string{"project"})...)
	s.AddToken(FullToken, slices.Concat(defaults, []string{"project", "read:enterprise", "read:packages"})...)
	s.tokens[ActionsToken] = &token{
		viewer: s.account("User", "github-actions[bot]"),
		author: s.create("Bot", nil, fields{"login": "github-actions"}),
		app:    true,
	}
}

// AddToken makes the server accept secret as a token of mona's with these scopes.
func (s *Server) AddToken(secret string, scopes ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tokens[secret] = &token{viewer: s.viewer, author: s.viewer, scopes: scopes}
}

func (s *Server) authenticate(authorization string) *token {
	scheme, secret, _ := strings.Cut(authorization, " ")
	if !strings.EqualFold(scheme, "token") && !strings.EqualFold(scheme, "bearer") {
		return nil
	}
	return s.tokens[secret]
}

// missingScope returns the scope that t lacks for mentioning field, or "".
func (t *token) missingScope(field *ast.Field) string {
	if t.app || field.Name == "__typename" {
		return ""
	}
	var anyOf []string
	switch parent := field.ObjectDefinition.Name; {
	case parent == "Mutation" && strings.Contains(field.Name, "ProjectV2"):
		anyOf = []string{"project"}
	case hasAnyPrefix(parent, "ProjectV2", "DraftIssue"):
		anyOf = []string{"read:project", "project"}
	case strings.HasPrefix(parent, "Enterprise"):
		anyOf = []string{"read:enterprise", "admin:enterprise"}
	case strings.HasPrefix(parent, "Package"):
		anyOf = []string{"read:packages", "write:packages"}
	case hasAnyPrefix(parent, "Team", "OrganizationMember", "OrganizationInvitation"):
		anyOf = []string{"read:org", "write:org", "admin:org"}
	default:
		return ""
	}
	if slices.ContainsFunc(anyOf, func(scope string) bool { return slices.Contains(t.scopes, scope) }) {
		return ""
	}
	return anyOf[0]
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}
