package review

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestBadRowsAreNamedByTheirLine(t *testing.T) {
	const good = `{"path": "a.go", "body": "Yes."}`
	for text, want := range map[string]string{
		"":                                 "no rows",
		"[]":                               "no rows",
		good + "\r\n\r\n{\"path\": ":       "line 3 of the batch: it is not JSON",
		good + ",\n" + good:                "it is not JSON",
		good + "\n[1]":                     "line 2 of the batch: it is not a JSON object",
		"[\n" + good + ",\n\n 5]":          "line 4 of the batch: it is not a JSON object",
		"[\n" + good + "\n":                "not closed",
		"[" + good + "]\n" + good:          "line 2 of the batch: more text follows",
		good + "\n}":                       "line 2 of the batch: more text follows",
		good + "\n{\"body\": \"caf\xe9\"}": "line 2 of the batch: it is not UTF-8",

		`{"mtach": "x", "body": "Yes."}`:                             `"mtach" is not one of the keys`,
		`{"match": "", "path": "a.go", "body": "Yes."}`:              "match is empty",
		`{"body": "Yes."}`:                                           "no match, path, line or url",
		`{"path": "a.go", "resolve": true}`:                          "no body",
		`{"line": 1.5, "body": "Yes."}`:                              "whole number",
		`{"line": 1, "body": "Yes.", "resolve": "false"}`:            "true or false",
		`{"url": "PRRT_kwDO", "body": "Yes."}`:                       "not a link",
		`{"line": 1, "body": "` + strings.Repeat("é", 140000) + `"}`: "body is longer",
		`{"line": 1, "body": "Yes.\u0000"}`:                          "body holds a NUL",
		strings.Repeat(good+"\n", 501):                               "line 501 of the batch: the limit",
	} {
		if _, err := ReadReplies([]byte(text)); err == nil || !strings.Contains(err.Error(), "(bad-batch)") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %q", text, err, want)
		}
	}
}

func TestRowsAsPeopleWriteThem(t *testing.T) {
	rows, err := ReadReplies([]byte("\n{\n  \"path\": \"a.go\", \"line\": \"4\", \"match\": null,\n  \"body\": \" Yes. \"\n}\n" +
		`{"url": "https://github.com/a/b/pull/1#r5", "line": 7.0, "body": "No.", "resolve": true}`))
	want := []Row[Reply]{{2, Reply{Selector{Path: "a.go", Line: 4}, " Yes. ", false}}, {6, Reply{Selector{Line: 7, Comment: "5"}, "No.", true}}}
	if err != nil || !reflect.DeepEqual(rows, want) {
		t.Errorf("got %v, %v", rows, err)
	}
}

func TestReadNotes(t *testing.T) {
	for _, c := range []struct {
		row, fault string
		want       Note
	}{
		{row: `"line": 4`, want: Note{Line: 4, Side: right}},
		{row: `"start_line": 2, "line": 4, "side": "left"`, want: Note{StartLine: 2, Line: 4, Side: left}},
		{row: `"start_line": 4, "line": 4`, want: Note{Line: 4, Side: right}},
		{row: `"start_line": 5, "line": 4`, fault: "must come before"},
		{row: `"line": 4, "side": "up"`, fault: "LEFT or RIGHT"},
		{row: `"line": null`, fault: "needs a path, a line"},
	} {
		rows, err := ReadNotes([]byte(`{"path": "a.go", "body": "Why?", ` + c.row + "}"))
		c.want.Path, c.want.Body = "a.go", "Why?"
		if c.fault != "" && !strings.Contains(fmt.Sprint(err), c.fault) {
			t.Errorf("%s: got %v, want %q", c.row, err, c.fault)
		}
		if c.fault == "" && (err != nil || rows[0].Value != c.want) {
			t.Errorf("%s: got %+v, %v", c.row, rows, err)
		}
	}
}
