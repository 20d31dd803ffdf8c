package held

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/inbox"
	"github.com/safegh/safegh/internal/journal"
)

const (
	timeLayout = "2006-01-02 15:04:05"
	// margin starts each line of a text, so that none can pass for one of safegh's own.
	margin = "  │ "
)

// Show describes an item: in full if it is waiting, and else by its answer.
func Show(ctx context.Context, item inbox.Item, l Login) (string, error) {
	if item.Status == inbox.Waiting {
		w, err := Open(ctx, item, l)
		if err != nil {
			return "", err
		}
		return w.String(), nil
	}
	var p page
	p.heading(item)
	p.row("write", item.Action)
	p.row("target", item.Target)
	p.row("held for", item.Rule+": "+item.Reason)
	p.row("answer", item.Detail)
	p.row("link", item.URL)
	return p.String(), nil
}

// String shows the write. Its targets and reasons come last, where no long text can push them off the screen.
func (w *Write) String() string {
	var p page
	p.heading(w.Item)
	p.row("request", w.write.Method+" "+w.write.URL)
	for _, name := range slices.Sorted(maps.Keys(w.write.Header)) {
		if name != "Accept" && name != "Content-Type" && name != "Graphql-Features" { // these change nothing that is written
			p.row("header", name+": "+strings.Join(w.write.Header[name], ", "))
		}
	}
	p.body(w.write)
	p.row("write", fmt.Sprintf("%s (%s)", w.write.Name(), w.write.Kinds()))
	p.row("target", strings.Join(w.Targets, ", "))
	for _, about := range w.About {
		p.row("now", about)
	}
	for _, lifted := range w.Lifted {
		p.row("held for", lifted.Rule+": "+lifted.Reason)
	}
	if len(w.Lifted) == 0 {
		p.row("held for", w.Rule+": "+w.Reason)
	}
	for _, warning := range w.Warnings {
		p.row("warning", warning.Rule+": "+warning.Reason)
	}
	p.row("earlier", w.Earlier)
	p.row("not run", strings.Join(w.Later, "; "))
	if w.opensConversation() {
		p.row("then", "what it opens stays open to follow-ups")
	}
	if w.Refusal != nil {
		p.row("stopped", w.Refusal.Rule+": "+w.Refusal.Reason)
	}
	return p.String()
}

// Question is what the user is asked.
func (w *Write) Question() string {
	return visible(fmt.Sprintf("Send %s, %s on %s?", w.ID, w.write.Name(), strings.Join(w.Targets, ", ")))
}

type page struct{ strings.Builder }

// row adds one line, unless the value is empty.
func (p *page) row(label, value string) {
	if value != "" {
		fmt.Fprintf(p, "%-9s %s\n", label+":", visible(value))
	}
}

func (p *page) heading(item inbox.Item) {
	p.row("item", fmt.Sprintf("%s, %s, held at %s", item.ID, item.Status, item.Time.Local().Format(timeLayout)))
	from := []string{item.Agent, item.Session, item.Dir, item.Branch, journal.Sender(item.UID, item.Client)}
	p.row("from", strings.Join(slices.DeleteFunc(from, func(part string) bool { return part == "" }), ", "))
}

// body adds every value that the request holds, and then each file in it, decoded.
func (p *page) body(w *write.Write) {
	if !jsontext.Value(w.Body).IsValid() {
		if len(w.Body) > 0 {
			p.text("body", string(w.Body))
		}
		return
	}
	tokens := jsontext.NewDecoder(bytes.NewReader(w.Body))
	for previous := jsontext.Kind(0); ; {
		token, err := tokens.ReadToken()
		if err != nil { // it is valid, so this is its end
			break
		}
		container, count := tokens.StackIndex(tokens.StackDepth())
		isKey := container == '{' && count%2 == 1
		kind, value := token.Kind(), token.String()
		field := cmp.Or(strings.TrimPrefix(string(tokens.StackPointer()), "/"), "body")
		switch {
		case kind == '"' && !isKey:
			p.text(field, value)
		case strings.ContainsRune("0tfn", rune(kind)):
			p.row("field", field+" = "+value)
		case previous == '[' && kind == ']': // which clears a list
			p.row("field", field+" = []")
		}
		previous = kind
	}
	for _, text := range w.Texts {
		if text.Form == write.File {
			p.text(text.Field+", decoded", text.Value)
		}
	}
}

func (p *page) text(field, text string) {
	p.row("field", field)
	for line := range strings.SplitSeq(text, "\n") {
		p.WriteString(margin + visible(line) + "\n")
	}
}

// visible spells out each character that a terminal would obey or that takes no room, and each byte that is no text.
func visible(text string) string {
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		isBlank := unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, "<0x%02X>", text[0])
		case r != '\t' && (isBlank || !unicode.IsPrint(r)):
			fmt.Fprintf(&b, "<U+%04X>", r)
		default:
			b.WriteRune(r)
		}
		text = text[size:]
	}
	return b.String()
}
