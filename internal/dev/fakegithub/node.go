package fakegithub

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Node is one object in the world, with fields named as in the GraphQL
// schema. A field that is not set reads as its type's zero value.
type Node struct {
	Type       string
	ID         string
	DatabaseID int64

	server      *Server
	repo, owner *Node // what it belongs to; either may be the node itself, or nil
	fields      fields
	wired       bool // even its nullable links lead somewhere
}

type fields = map[string]any

// Set changes a field, and returns n. The value is nil, a string (for enums and
// times too), a number, a bool, a *Node, or a []*Node for a list or connection.
func (n *Node) Set(field string, value any) *Node {
	n.server.mu.Lock()
	defer n.server.mu.Unlock()
	n.fields[field] = value
	return n
}

// Get returns a stored field in the form that Set takes, or nil.
func (n *Node) Get(field string) any {
	n.server.mu.Lock()
	defer n.server.mu.Unlock()
	if list, ok := n.fields[field].([]*Node); ok {
		return slices.Clone(list)
	}
	return n.fields[field]
}

// The accessors below need the server's lock, and read a nil node as empty.

func (n *Node) get(field string) any {
	if n == nil {
		return nil
	}
	return n.fields[field]
}

func (n *Node) text(field string) string { return text(n.get(field)) }

func (n *Node) flag(field string) bool { return n.get(field) == true }

func (n *Node) link(field string) *Node {
	linked, _ := n.get(field).(*Node)
	return linked
}

func (n *Node) list(field string) []*Node {
	list, _ := n.get(field).([]*Node)
	return list
}

// find returns the first node in a list whose key is value in any letter case, or nil.
func (n *Node) find(field, key, value string) *Node {
	for _, item := range n.list(field) {
		if strings.EqualFold(item.text(key), value) {
			return item
		}
	}
	return nil
}

func (n *Node) add(field string, item *Node) *Node {
	n.fields[field] = append(n.list(field), item)
	return item
}

// include adds those of the items that a list lacks.
func (n *Node) include(field string, items ...*Node) {
	for _, item := range items {
		if !slices.Contains(n.list(field), item) {
			n.add(field, item)
		}
	}
}

func (n *Node) replace(field string, items ...*Node) {
	n.fields[field] = []*Node{}
	n.include(field, items...)
}

func (n *Node) remove(field string, items ...*Node) {
	unwanted := func(item *Node) bool { return slices.Contains(items, item) }
	n.fields[field] = slices.DeleteFunc(slices.Clone(n.list(field)), unwanted)
}

func (n *Node) update(changes fields) { maps.Copy(n.fields, changes) }

// adopt copies the named entries that input has.
func (n *Node) adopt(input fields, names ...string) {
	for _, name := range names {
		if value := input[name]; value != nil {
			n.fields[name] = value
		}
	}
}

// firstNumber is large enough that every ID has the usual length.
const firstNumber = 700_000_001

// create adds a node that belongs to whatever parent, if any, belongs to.
func (s *Server) create(typeName string, parent *Node, values fields) *Node {
	n := s.value(typeName, values)
	if parent != nil {
		n.repo, n.owner = parent.repo, parent.owner
	}
	n.DatabaseID = firstNumber + int64(len(s.nodes))
	n.ID = encodeID(n, n.repo)
	s.nodes[n.DatabaseID] = n
	now := now()
	n.update(fields{"createdAt": now, "updatedAt": now})
	return n
}

// value makes an object that has no ID, such as a page or a payload.
func (s *Server) value(typeName string, values fields) *Node {
	if values == nil {
		values = fields{}
	}
	return &Node{Type: typeName, server: s, fields: values}
}

func now() string { return time.Now().UTC().Format(time.RFC3339) }

// text reads a string, or spells out a whole number.
func text(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case int, int64, float64:
		return strconv.Itoa(integer(value))
	}
	return ""
}

func integer(value any) int {
	switch value := value.(type) {
	case int:
		return value
	case int64:
		return int(value)
	case float64:
		return int(value)
	case string:
		n, _ := strconv.Atoi(value)
		return n
	}
	return 0
}

// items reads a list argument, for which GraphQL also accepts a lone value.
func items(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}
