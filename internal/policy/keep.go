package policy

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/safegh/safegh/internal/duration"
)

const defaultKeep = 30 * duration.Day

// Keep is how long texts, earlier states and saved work are stored. If it is zero, none are.
func (p *Policy) Keep() time.Duration {
	if p == nil || p.keep == nil {
		return defaultKeep
	}
	return *p.keep
}

// readKeep takes a number of days, or a duration.
func (p *Policy) readKeep(doc *document) error {
	text := strings.ToLower(strings.TrimSpace(fmt.Sprint(doc.values["keep"])))
	if amount, err := strconv.ParseFloat(strings.TrimRight(text, "smhd"), 64); err == nil && amount == 0 {
		p.keep = new(time.Duration)
		return nil
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "d"
	}
	keep, err := duration.Parse(text)
	if err != nil {
		return doc.fault(errors.New(`this must be a number of days, a duration such as "12h" or "30d", or 0`), "keep")
	}
	p.keep = &keep
	return nil
}

var errNotify = errors.New(`this must list a program and its arguments, such as ["notify-send", "safegh"]; ` +
	"no shell reads it")

func (p *Policy) readNotify(doc *document) error {
	words, isList := doc.values["notify"].([]any)
	if !isList {
		return doc.fault(errNotify, "notify")
	}
	for _, word := range words {
		text, isText := word.(string)
		if !isText {
			return doc.fault(errNotify, "notify")
		}
		p.Notify = append(p.Notify, text)
	}
	if len(p.Notify) == 0 {
		return nil
	}
	program, err := readPath(p.Notify[0])
	if err != nil {
		return doc.fault(err, "notify")
	}
	p.Notify[0] = program
	return nil
}
