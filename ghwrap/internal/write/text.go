package write

import (
	"encoding/base64"
	"slices"
	"strings"
)

// A Text is something that a write publishes.
type Text struct {
	Field string
	Value string
	Form  Form
}

// A Form says what a text is, and so what can be wrong with it.
type Form string

// The forms.
const (
	Message Form = "message" // the body of a comment, review, issue, pull request or discussion
	Prose   Form = "prose"   // other words for people: a title, a description, a commit message
	Value   Form = "value"   // anything else; the values of one field are joined by line breaks
	File    Form = "file"    // a file that is committed or uploaded, decoded; joined likewise
)

var (
	proseFields = []string{
		"body", "title", "description", "shortDescription", "message", "headline",
		"commitHeadline", "commitBody", "commitMessage", "commit_title", "commit_message",
	}
	// On some writes GitHub takes these in order to keep or to revoke them, and shows them to nobody.
	confidentialFields = []string{
		"encrypted_value", "secret", "webhook_secret", "vcs_password", "credentials",
		"access_token", "accessToken", "githubPat",
	}
)

// Past this many fields that are joined, the rest share one name.
const maxJoinedFields = 100

// texts collects a write's texts. Joining keeps a body of a million values from becoming a million texts.
type texts struct {
	// confiding is set while the texts are those of a write whose confidential fields are not published.
	confiding bool

	apart  []Text
	joined []joinedText
}

type joinedText struct {
	field string
	form  Form
	value *strings.Builder
}

// formOf is the form that a field's name alone gives it.
func formOf(field string) Form {
	if slices.Contains(proseFields, field) {
		return Prose
	}
	return Value
}

func (t *texts) add(field, value string, form Form) {
	switch {
	case value == "":
	case t.confiding && slices.Contains(confidentialFields, field):
	case form == Message || form == Prose:
		t.apart = append(t.apart, Text{Field: field, Value: value, Form: form})
	default:
		t.join(field, value, form)
	}
}

// addFile takes a file's content, which GitHub's APIs mostly want in base64.
func (t *texts) addFile(content string) {
	if decoded, err := base64.StdEncoding.DecodeString(content); err == nil {
		t.add("file", string(decoded), File)
	}
	t.add("file", content, File)
}

func (t *texts) join(field, value string, form Form) {
	if len(t.joined) >= maxJoinedFields {
		field = "text"
	}
	for _, j := range t.joined {
		if j.field == field && j.form == form {
			j.value.WriteByte('\n')
			j.value.WriteString(value)
			return
		}
	}
	first := new(strings.Builder)
	first.WriteString(value)
	t.joined = append(t.joined, joinedText{field: field, form: form, value: first})
}

func (t *texts) list() []Text {
	list := t.apart
	for _, j := range t.joined {
		list = append(list, Text{Field: j.field, Value: j.value.String(), Form: j.form})
	}
	return list
}
