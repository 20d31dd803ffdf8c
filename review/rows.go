package review

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/safegh/safegh/internal/decision"
)

const (
	maxRows      = 500 // GitHub lets an account create this much content in an hour
	maxBodyBytes = 262144
)

// A Row is one entry of a batch file.
type Row[T any] struct {
	Line  int // where it starts in the file, or 0 if there is no file
	Value T
}

// inRow says which row an error is about.
func inRow(line int, err error) error {
	if refusal, ok := errors.AsType[*decision.Decision](err); ok && line > 0 {
		placed := *refusal
		placed.Reason = fmt.Sprintf("line %d of the batch: %s", line, refusal.Reason)
		return &placed
	}
	return err
}

// readRows reads JSON Lines, or one JSON array. convert takes each object's fields, and form is an example of one.
func readRows[T any](text []byte, form string, convert func(*fields) T) ([]Row[T], error) {
	var rows []Row[T]
	line, err := eachObject(text, func(line int, f *fields) error {
		if len(rows) == maxRows {
			return fmt.Errorf("the limit is %d rows, which is as much as GitHub accepts in an hour", maxRows)
		}
		rows = append(rows, Row[T]{Line: line, Value: convert(f)})
		return f.fault()
	})
	if err == nil && len(rows) == 0 {
		err = errors.New("the batch has no rows")
	}
	if err != nil {
		return nil, inRow(line, decision.Refuse(decision.BadBatch, err.Error(),
			"Nothing was written. Each row is a JSON object, on a line of its own or in one array: "+form))
	}
	return rows, nil
}

// eachObject calls visit with each object of text, and the line where it starts. A fault comes with its line.
func eachObject(text []byte, visit func(line int, f *fields) error) (int, error) {
	for i, line := range bytes.Split(text, []byte("\n")) {
		if !utf8.Valid(line) || bytes.ContainsRune(line, 0) {
			return i + 1, errors.New("it is not UTF-8 text")
		}
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	lineAt := func(offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	nextLine := func() int {
		unread := bytes.TrimLeft(text[decoder.InputOffset():], " \t\r\n,")
		return lineAt(len(text) - len(unread))
	}
	isArray := bytes.HasPrefix(bytes.TrimSpace(text), []byte("["))
	if isArray {
		_, _ = decoder.Token() // the bracket
	}
	for decoder.More() {
		line, f := nextLine(), &fields{}
		err := decoder.Decode(&f.values)
		if errors.As(err, new(*json.UnmarshalTypeError)) {
			return line, errors.New("it is not a JSON object")
		}
		if err != nil {
			return line, fmt.Errorf("it is not JSON: %w", err)
		}
		if err := visit(line, f); err != nil {
			return line, err
		}
	}
	if isArray {
		if _, err := decoder.Token(); err != nil {
			return lineAt(int(decoder.InputOffset())), errors.New("the array is not closed")
		}
	}
	line := nextLine()
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return line, errors.New("more text follows the last row")
	}
	return 0, nil
}

// fields hands out a row's values, each once, and keeps the first fault. null counts as absent.
type fields struct {
	values map[string]json.RawMessage
	err    error
}

// fault returns what is wrong with a row whose values have been taken. A misspelt
// key comes first, since it is the cause of whatever is then missing.
func (f *fields) fault() error {
	if len(f.values) > 0 {
		return fmt.Errorf("%q is not one of the keys", slices.Sorted(maps.Keys(f.values))[0])
	}
	return f.err
}

func (f *fields) fail(format string, args ...any) {
	if f.err == nil {
		f.err = fmt.Errorf(format, args...)
	}
}

func take[T any](f *fields, key, kind string) (value T, given bool) {
	raw, given := f.values[key]
	delete(f.values, key)
	if given && json.Unmarshal(raw, &value) != nil {
		f.fail("%s must be %s", key, kind)
	}
	return value, given && string(raw) != "null"
}

func (f *fields) text(key string) string {
	text, given := take[string](f, key, "text in quotes")
	if given && strings.TrimSpace(text) == "" {
		f.fail("%s is empty", key)
	} else if strings.ContainsRune(text, 0) {
		f.fail("%s holds a NUL character", key)
	} else if len(text) > maxBodyBytes {
		f.fail("%s is longer than the %d bytes that GitHub stores", key, maxBodyBytes)
	}
	return text
}

// line also takes a number in quotes, and 42.0, as a table of data writes it.
func (f *fields) line(key string) int {
	number, given := take[json.Number](f, key, "a number")
	line, err := strconv.ParseInt(strings.TrimSuffix(number.String(), ".0"), 10, 32)
	if given && (err != nil || line < 1) {
		f.fail("%s must be a whole number from 1 up", key)
	}
	return int(line)
}
