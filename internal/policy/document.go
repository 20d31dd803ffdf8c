package policy

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/safegh/safegh/internal/textfile"
)

// A document is a TOML file that can say on which line a key or value stands.
type document struct {
	path   string
	text   []byte
	values map[string]any
	// inCheckout is set for a checkout's file, which may only tighten.
	inCheckout bool
	inFloor    bool
	exists     bool
}

// readDocument returns an empty document for a missing file.
func readDocument(path string) (*document, error) {
	doc := &document{path: path}
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return doc, nil
	}
	doc.exists = true
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		// Taking this for no policy would silently drop what the file protects.
		target, _ := os.Readlink(path) // it is named if it can be
		return nil, fmt.Errorf("%s is a link to %s, which does not exist", path, target)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	if doc.text, err = textfile.ReadFile(path); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	err = toml.Unmarshal(doc.text, &doc.values)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntax.Position()
		// The parser would name one byte of a curly quote or a no-break space.
		rest := bytes.Split(doc.text, []byte("\n"))[line-1]
		if r, size := utf8.DecodeRune(rest[min(column-1, len(rest)):]); size > 1 {
			err = fmt.Errorf("%#U stands where TOML takes only plain quotes, spaces and letters", r)
		}
		return nil, fmt.Errorf("%s, line %d: %w", path, line, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return doc, nil
}

func (d *document) keys() []string { return slices.Sorted(maps.Keys(d.values)) }

// eachString calls use for each string in the list at key.
func (d *document) eachString(key string, use func(string) error) error {
	list, ok := d.values[key].([]any)
	if !ok {
		return d.fault(fmt.Errorf(`this must be a list, as in %s = ["…"]`, key), key)
	}
	for i, item := range list {
		s, err := asString(item)
		if err == nil {
			err = use(s)
		}
		if err != nil {
			return d.faultAt(err, i, key)
		}
	}
	return nil
}

func (d *document) fault(err error, key ...string) error { return d.faultAt(err, -1, key...) }

func (d *document) faultAt(err error, item int, key ...string) error {
	return fmt.Errorf("%s, line %d: %s: %w", d.path, d.line(key, item), strings.Join(key, "."), err)
}

// line returns the line of the first entry that shares the most of key, or of
// that entry's item-th element.
func (d *document) line(key []string, item int) int {
	var (
		parser         unstable.Parser
		table          []string
		longest, where int
		arrays         = map[string]int{}
	)
	for parser.Reset(d.text); parser.NextExpression(); {
		entry := parser.Expression()
		var path []string
		if entry.Kind == unstable.KeyValue {
			path = slices.Clone(table)
		}
		var at unstable.Range
		for part := entry.Key(); part.Next(); {
			path = append(path, string(part.Node().Data))
			at = part.Node().Raw
		}
		if entry.Kind == unstable.ArrayTable { // its tables are numbered from 1
			arrays[strings.Join(path, ".")]++
			path = append(path, strconv.Itoa(arrays[strings.Join(path, ".")]))
		}
		if entry.Kind != unstable.KeyValue {
			table = path
		} else if entry.Value().Kind == unstable.Array {
			for i, element := 0, entry.Value().Children(); element.Next(); i++ {
				if i == item && element.Node().Raw.Length > 0 {
					at = element.Node().Raw
				}
			}
		}
		shared := 0
		for shared < min(len(path), len(key)) && path[shared] == key[shared] {
			shared++
		}
		if shared > longest {
			longest, where = shared, int(at.Offset)
		}
	}
	return 1 + bytes.Count(d.text[:where], []byte("\n"))
}

// eachTable calls use for each [[key]] table, with a function that words a fault in it.
func (d *document) eachTable(key string, use func(map[string]any, func(error, ...string) error) error) error {
	list, isList := d.values[key].([]any)
	for i, item := range list {
		table, ok := item.(map[string]any)
		isList = ok
		if !ok {
			break
		}
		fault := func(err error, below ...string) error {
			return d.fault(err, append([]string{key, strconv.Itoa(i + 1)}, below...)...)
		}
		if err := use(table, fault); err != nil {
			return err
		}
	}
	if !isList {
		return d.fault(fmt.Errorf("each of these is a [[%s]] table, with double brackets", key), key)
	}
	return nil
}

func asString(value any) (string, error) {
	s, ok := value.(string)
	if !ok {
		return "", fmt.Errorf("%v is not text in quotes", value)
	}
	return s, nil
}

func asStrings(value any) ([]string, error) {
	list, ok := value.([]any)
	if !ok {
		return nil, errors.New(`this must be a list, as in ["…"]`)
	}
	texts := make([]string, len(list))
	for i, item := range list {
		var err error
		if texts[i], err = asString(item); err != nil {
			return nil, err
		}
	}
	return texts, nil
}
