package main

import (
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// The longest chain of parents that any type needs.
const maxHops = 4

// ownerPaths maps each node type to the shortest selection that leads from it
// to a repository's nameWithOwner or an account's login, or to "" if none does.
func ownerPaths(schema *ast.Schema) map[string]string {
	rows := map[string]string{}
	for _, def := range schema.GetPossibleTypes(schema.Types["Node"]) {
		rows[def.Name] = ""
		// These record what happened between other objects, and no mutation takes them.
		if strings.HasSuffix(def.Name, "Event") || strings.HasSuffix(def.Name, "AuditEntry") {
			continue
		}
		for hops := 0; hops <= maxHops && rows[def.Name] == ""; hops++ {
			rows[def.Name] = ownerPath(schema, def, hops)
		}
	}
	return rows
}

func ownerPath(schema *ast.Schema, def *ast.Definition, hops int) string {
	switch {
	case def.Name == "Repository" || def.Name == "RepositoryInfo":
		return "nameWithOwner"
	case def.Name == "RepositoryOwner" || slices.Contains(def.Interfaces, "RepositoryOwner"):
		return "login"
	case hops == 0:
		return ""
	case def.IsAbstractType():
		return memberPaths(schema, def, hops)
	}
	for _, field := range def.Fields {
		if !isParent(def, field) {
			continue
		}
		if rest := ownerPath(schema, schema.Types[field.Type.Name()], hops-1); rest != "" {
			return field.Name + "{" + rest + "}"
		}
	}
	// A draft issue is the one type whose parent is published only as a list.
	if def.Name == "DraftIssue" {
		if rest := ownerPath(schema, schema.Types["ProjectV2"], hops-1); rest != "" {
			return "projectsV2(first:1){nodes{" + rest + "}}"
		}
	}
	return ""
}

// memberPaths covers an interface or union. If it can be an owner itself, only
// those members are named: the others would need more scopes or a newer schema.
func memberPaths(schema *ast.Schema, def *ast.Definition, hops int) string {
	for _, reach := range []int{0, hops} {
		var fragments []string
		for _, member := range schema.GetPossibleTypes(def) {
			if rest := ownerPath(schema, member, reach); rest != "" && !member.IsAbstractType() {
				fragments = append(fragments, "...on "+member.Name+"{"+rest+"}")
			}
		}
		if len(fragments) > 0 {
			slices.Sort(fragments)
			return strings.Join(fragments, " ")
		}
	}
	return ""
}

// isParent reports whether field leads to what def belongs to. The schema
// names such a field after its type (repository: Repository, poll:
// DiscussionPoll), and any other link after its role (author, content).
func isParent(def *ast.Definition, field *ast.FieldDefinition) bool {
	if field.Type.Elem != nil || len(field.Arguments) > 0 {
		return false
	}
	switch field.Name {
	case "owner", "source":
		return true
	case "user":
		return strings.HasPrefix(def.Name, "User")
	case "actor", "assignee", "sponsor", "field", "content", "requestedReviewer":
		return false
	}
	return strings.Contains(strings.ToLower(field.Type.Name()), strings.ToLower(field.Name))
}
