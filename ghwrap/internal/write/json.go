package write

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// EachValue calls visit for each string, number and boolean in a JSON text, with
// the last key before it. The members of the outermost object have depth 1.
func EachValue(text []byte, visit func(key, value string, depth int)) error {
	tokens := jsontext.NewDecoder(bytes.NewBuffer(text),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	key := ""
	for {
		token, err := tokens.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch token.Kind() {
		case '"', '0', 't', 'f':
			// An object's keys and values are counted alike, so a key leaves the count odd.
			container, count := tokens.StackIndex(tokens.StackDepth())
			if container == '{' && count%2 == 1 {
				key = token.String()
			} else {
				visit(key, token.String(), tokens.StackDepth())
			}
		}
	}
}

// IsNumber reports whether s is digits and nothing else.
func IsNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
