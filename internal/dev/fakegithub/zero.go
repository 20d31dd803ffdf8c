package fakegithub

import (
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// NewNode makes a node of any type in the schema that belongs to repo, or to
// its owner if the type lives outside repositories. Every link from it,
// nullable or not, leads to that repository, that owner or another such node,
// except that people in a role (author, creator and the like) are the viewer.
//
// The node can be reached by its ID but appears in no list. For Repository the
// result is repo itself; for User and Organization, an account of that type
// with the owner's login.
func (s *Server) NewNode(typeName, repo string) *Node {
	if def := Schema().Types[typeName]; def == nil || def.Kind != ast.Object {
		panic("fakegithub: no object type " + typeName)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.relative(typeName, s.mustRepo(repo), true)
}

// belongsToAccount reports whether nodes of a type live outside repositories.
func belongsToAccount(typeName string) bool {
	return hasAnyPrefix(typeName, "ProjectV2", "DraftIssue", "Team", "Gist", "Org", "User", "Enterprise",
		"IssueType", "IpAllowList", "VerifiableDomain", "Sponsor")
}

// relative returns a node of the given type that belongs where n does.
func (s *Server) relative(typeName string, n *Node, wired bool) *Node {
	switch {
	case typeName == "Repository" && n.repo != nil:
		return n.repo
	case n.owner != nil && typeName == n.owner.Type:
		return n.owner
	}
	made := s.create(typeName, n, nil)
	made.wired = wired
	if typeName == "User" || typeName == "Organization" {
		made.fields["login"] = n.owner.text("login")
	}
	return made
}

// zero returns the value of a field that n does not set.
func (x *execution) zero(n *Node, field *ast.FieldDefinition) any {
	def := x.schema.Types[field.Type.Name()]
	switch {
	case n.Type == "DraftIssue" && isConnection(field) && strings.HasPrefix(def.Name, "ProjectV2"):
		// A draft issue's only links to its project are lists.
		n.add(field.Name, x.relative(strings.TrimSuffix(def.Name, "Connection"), n, true))
		return n.list(field.Name)
	case field.Type.Elem != nil || isConnection(field):
		return []*Node{}
	case def.IsCompositeType() && (field.Type.NonNull || n.wired):
		linked := x.invent(n, field.Name, def)
		n.fields[field.Name] = linked
		return linked
	case !field.Type.NonNull:
		return nil
	case def.Kind == ast.Enum:
		return def.EnumValues[0].Name
	}
	switch def.Name {
	case "Int", "Float":
		return 0
	case "Boolean":
		return false
	case "BigInt":
		return "0"
	case "Date":
		return "2026-01-01"
	case "DateTime", "PreciseDateTime", "GitTimestamp":
		return "2026-01-01T00:00:00Z"
	case "URI":
		return "https://" + x.site.host + "/"
	case "GitObjectID":
		return strings.Repeat("0", 40)
	}
	return ""
}

// invent picks the node at the other end of a link from n to a value of type def.
func (x *execution) invent(n *Node, field string, def *ast.Definition) *Node {
	can := func(concrete string) bool { return canBe(x.schema, def.Name, concrete) }
	namesTheOwner := field == "user" || field == "owner"
	userInARole := def.Name == "User" && !namesTheOwner
	isRole := can("Bot") || userInARole
	switch {
	case can("Repository") && n.repo != nil:
		return n.repo
	case isRole && can("User"):
		return x.viewer
	case n.owner != nil && can(n.owner.Type):
		return n.owner
	}
	for _, likely := range []string{"Organization", "User", "Issue", "PullRequest", "Commit"} {
		if can(likely) {
			return x.relative(likely, n, n.wired)
		}
	}
	members := x.schema.GetPossibleTypes(def)
	first := slices.IndexFunc(members, func(member *ast.Definition) bool { return member.Kind == ast.Object })
	if first < 0 {
		return nil
	}
	return x.relative(members[first].Name, n, n.wired)
}
