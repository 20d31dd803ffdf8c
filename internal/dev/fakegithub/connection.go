package fakegithub

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// page turns a list into the connection that a field's arguments ask for.
func (x *execution) page(field *ast.FieldDefinition, all []*Node, args fields) any {
	all = slices.DeleteFunc(slices.Clone(all), func(n *Node) bool { return !x.canSee(n) || !passesFilters(n, args) })
	if order, _ := args["orderBy"].(fields); order["direction"] == "DESC" {
		slices.Reverse(all)
	}

	start, end := 0, len(all)
	for _, name := range []string{"after", "before"} {
		given := text(args[name])
		if given == "" {
			continue
		}
		i := slices.IndexFunc(all, func(n *Node) bool { return cursor(n) == given })
		switch {
		case i < 0:
			return errorf("INVALID_CURSOR_ARGUMENTS", "`%s` does not appear to be a valid cursor.", given)
		case name == "after":
			start = i + 1
		default:
			end = max(start, i)
		}
	}
	if args["first"] != nil {
		end = min(end, start+integer(args["first"]))
	}
	if args["last"] != nil {
		start = max(start, end-integer(args["last"]))
	}

	shown := all[start:end]
	info := x.value("PageInfo", fields{"hasPreviousPage": start > 0, "hasNextPage": end < len(all)})
	connection := x.value(field.Type.Name(), fields{
		"nodes": shown, "edges": []*Node{}, "pageInfo": info, "totalCount": len(all), "issueCount": len(all),
	})
	if len(shown) == 0 {
		return connection
	}
	info.update(fields{"startCursor": cursor(shown[0]), "endCursor": cursor(shown[len(shown)-1])})
	if edges := x.schema.Types[connection.Type].Fields.ForName("edges"); edges != nil {
		for _, n := range shown {
			connection.add("edges", x.value(edges.Type.Name(), fields{"node": n, "cursor": cursor(n)}))
		}
	}
	return connection
}

func cursor(n *Node) string {
	return base64.StdEncoding.EncodeToString(strconv.AppendInt([]byte("cursor:v2:"), n.DatabaseID, 10))
}

// canSee hides a pending review, and its comments, from all but their author.
func (c *call) canSee(n *Node) bool {
	pending := strings.HasPrefix(n.Type, "PullRequestReview") && n.text("state") == "PENDING"
	return !pending || n.link("author") == c.token.author
}

func passesFilters(n *Node, args fields) bool {
	if states := items(args["states"]); states != nil && !slices.Contains(states, n.get("state")) {
		return false
	}
	for _, name := range []string{"headRefName", "baseRefName", "content"} {
		if want := text(args[name]); want != "" && want != n.text(name) {
			return false
		}
	}
	if prefix := text(args["refPrefix"]); prefix != "" && prefix != n.text("prefix") {
		return false
	}
	author := text(args["author"])
	return author == "" || strings.EqualFold(author, n.link("author").text("login"))
}
