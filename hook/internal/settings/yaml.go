package settings

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// yamlSyntax edits YAML by lines, since encoding a whole document would change
// its blank lines, indentation and wrapping. Each edit is also made to the parsed
// tree, and the new text counts only if it means the same as that.
type yamlSyntax struct{}

func decodeYAML(text string) (value any, err error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&value); err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("it is not YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if !errors.Is(decoder.Decode(new(any)), io.EOF) {
		return nil, errors.New("it holds more than one YAML document")
	}
	return value, nil
}

// An entry is the child at one place of a mapping or sequence.
type entry struct {
	parent *yaml.Node
	at     int // in parent.Content: of the key, or of the element
}

func width(collection *yaml.Node) int {
	if collection.Kind == yaml.MappingNode {
		return 2
	}
	return 1
}

func (e entry) nodes() []*yaml.Node { return e.parent.Content[e.at : e.at+width(e.parent)] }
func (e entry) value() *yaml.Node   { return e.nodes()[width(e.parent)-1] }

func isBlock(n *yaml.Node) bool { return n.Style&yaml.FlowStyle == 0 && len(n.Content) > 0 }

// A yamlEdit is one edit under way.
type yamlEdit struct {
	text  string
	root  *yaml.Node
	trail []entry // from the root to the path's end
}

func editYAML(text string, path Path, edit func(*yamlEdit, *yaml.Node) string) (string, error) {
	// The parser counts these as line breaks, so its positions would be off.
	if at := strings.IndexAny(strings.ReplaceAll(text, "\r\n", " \n"), "\r\u0085\u2028\u2029"); at >= 0 {
		return "", fmt.Errorf("line %d has a line break that is neither LF nor CRLF", 1+strings.Count(text[:at], "\n"))
	}
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(text), &doc); err != nil {
		return "", err
	}
	y := &yamlEdit{text: text, root: &yaml.Node{Kind: yaml.MappingNode}}
	if text != "" && !strings.HasSuffix(text, "\n") {
		y.text += newline(text)
	}
	if len(doc.Content) > 0 && doc.Content[0].Kind != yaml.ScalarNode {
		y.root = doc.Content[0]
	}
	tangled := fmt.Errorf("%s cannot be edited without touching the rest; block style without anchors or merge keys can",
		path)
	node := y.root
	for _, step := range path {
		at, isIndex := step.(int)
		for !isIndex && at < len(node.Content) && node.Content[at].Value != step {
			at += 2
		}
		if at >= len(node.Content) {
			return "", tangled
		}
		y.trail = append(y.trail, entry{node, at})
		if node = (entry{node, at}).value(); node.Kind == yaml.AliasNode || node.Anchor != "" {
			return "", tangled
		}
	}
	if y.root.Style&yaml.FlowStyle != 0 {
		return "", tangled
	}
	edited := edit(y, node)
	var want any
	got, err := decodeYAML(edited)
	readable := err == nil && y.root.Decode(&want) == nil
	bothEmpty := got == nil && len(y.root.Content) == 0
	if asMeant := bothEmpty || reflect.DeepEqual(got, want); !readable || !asMeant {
		return "", tangled
	}
	return edited, nil
}

func (yamlSyntax) insert(text string, path Path, value any) (string, error) {
	parent, step := path.split()
	return editYAML(text, parent, func(y *yamlEdit, node *yaml.Node) string {
		added := &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{yamlNode(value)}}
		if key, ok := step.(string); ok {
			added = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{yamlNode(key), yamlNode(value)}}
		}
		old := *node
		node.Kind, node.Tag, node.Value, node.Content = added.Kind, "", "", slices.Concat(old.Content, added.Content)
		if node == y.root {
			indent := strings.Repeat(" ", max(old.Column-1, 0))
			return y.text + indent + y.render(added, len(indent))
		}
		own := y.trail[len(y.trail)-1]
		switch {
		case isBlock(&old):
			_, end, column := y.span(entry{&old, len(old.Content) - width(&old)})
			return y.text[:end] + strings.Repeat(" ", column) + y.render(added, column) + y.text[end:]
		case len(old.Content) == 0 && isBlock(own.parent):
			start, end, column := y.span(own)
			key := regexp.MustCompile(`:[ \t]+(\{\s*\}|\[\s*\]|~|(?i:null))`).ReplaceAllString(y.text[start:end], ":")
			return y.text[:start] + key + strings.Repeat(" ", column+2) + y.render(added, column+2) + y.text[end:]
		}
		return y.rewrite()
	})
}

func (yamlSyntax) replace(text string, path Path, value any) (string, error) {
	return editYAML(text, path, func(y *yamlEdit, node *yaml.Node) string {
		fresh := yamlNode(value)
		fresh.LineComment, fresh.Line, fresh.Column = node.LineComment, node.Line, node.Column
		*node = *fresh
		return y.rewrite()
	})
}

func (yamlSyntax) remove(text string, path Path) (string, error) {
	return editYAML(text, path, func(y *yamlEdit, _ *yaml.Node) string {
		own := y.trail[len(y.trail)-1]
		y.trail = y.trail[:len(y.trail)-1]
		parent, old := own.parent, *own.parent
		parent.Content = slices.Concat(old.Content[:own.at], old.Content[own.at+width(parent):])
		if !isBlock(&old) {
			return y.rewrite()
		}
		start, end, _ := y.span(entry{&old, own.at})
		edited := y.text[:lineStart(y.text, start)] + y.text[end:]
		if len(parent.Content) > 0 || parent == y.root {
			return edited
		}
		// A key with nothing under it would be null.
		key, _, _ := y.span(y.trail[len(y.trail)-1])
		colon := key + strings.IndexByte(y.text[key:], ':') + 1
		return edited[:colon] + " " + strings.TrimSpace(y.render(&yaml.Node{Kind: parent.Kind}, 0)) + edited[colon:]
	})
}

// span returns an entry of a block collection: from its key or dash, which is at
// column, to the end of its last line that is not blank or a comment.
func (y *yamlEdit) span(e entry) (start, end, column int) {
	first := e.nodes()[0]
	for range first.Line - 1 {
		start = lineEnd(y.text, start)
	}
	column = first.Column - 1
	if e.parent.Kind == yaml.SequenceNode {
		for start > 0 && !strings.HasPrefix(strings.TrimLeft(y.text[start:], " "), "-") {
			start = lineStart(y.text, start-1) // the dash may have a line to itself
		}
		column = len(indentAt(y.text, start))
	}
	end = lineEnd(y.text, start)
	for at := end; at < len(y.text); at = lineEnd(y.text, at) {
		line, depth := strings.TrimSpace(y.text[at:lineEnd(y.text, at)]), len(indentAt(y.text, at))
		if line == "" || line[0] == '#' {
			continue
		}
		// A list may be indented no further than its key, and so may a closing bracket.
		inList := e.parent.Kind == yaml.MappingNode && depth == column && strings.HasPrefix(line+" ", "- ")
		if depth <= column && !inList && line[0] != ']' && line[0] != '}' {
			break
		}
		end = lineEnd(y.text, at)
	}
	return min(start+column, end), end, column
}

// rewrite encodes anew the innermost entry of the trail that has lines of its own.
func (y *yamlEdit) rewrite() string {
	own := y.trail[0]
	for _, e := range y.trail {
		if e.parent.Style&yaml.FlowStyle != 0 {
			break
		}
		own = e
	}
	start, end, column := y.span(own)
	for _, n := range own.nodes() {
		n.HeadComment, n.FootComment = "", "" // they lie outside the span
	}
	return y.text[:start] + y.render(&yaml.Node{Kind: own.parent.Kind, Content: own.nodes()}, column) + y.text[end:]
}

// render returns the lines of a node whose first character will be at column.
func (y *yamlEdit) render(n *yaml.Node, column int) string {
	var b strings.Builder
	encoder := yaml.NewEncoder(&b)
	encoder.SetIndent(2)
	_ = encoder.Encode(n) // text that is cut short fails editYAML's comparison
	nl := newline(y.text)
	return strings.ReplaceAll(strings.TrimSuffix(b.String(), "\n"), "\n", nl+strings.Repeat(" ", column)) + nl
}

// yamlNode goes by way of JSON, so that a struct needs only one set of tags.
func yamlNode(value any) *yaml.Node {
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(encode(value, "", "")), &doc); err != nil {
		panic(err) // JSON is YAML, but for control characters, which no caller passes
	}
	var restyle func(*yaml.Node)
	restyle = func(n *yaml.Node) {
		n.Style = 0
		for _, child := range n.Content {
			restyle(child)
		}
	}
	restyle(&doc)
	return doc.Content[0]
}
