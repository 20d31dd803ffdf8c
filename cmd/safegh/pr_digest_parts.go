package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/review"
)

func nextPart(d *review.Digest) part {
	p := part{rest: "digest %s --json verdict", isFirst: true}
	for _, b := range d.Verdict.Blockers {
		p.add(func() []cell { return []cell{{b.What, yellow}, {b.Action + ": " + b.Command, plain}} })
	}
	if p.total == 0 && d.Verdict.Next != "" {
		p.add(func() []cell { return []cell{{"if you were asked to merge it: " + d.Verdict.Next, plain}} })
	}
	if p.total > 0 {
		p.heading = "next:"
	}
	return p
}

func unreadPart(d *review.Digest) part {
	p := part{rest: "digest %s --json unread", isFirst: true}
	for _, unread := range d.Unread {
		p.heading = "could not be read:"
		p.add(func() []cell { return []cell{{unread.What, red}, {printable.Excerpt(unread.Why, 240), plain}} })
	}
	return p
}

func isUnread(d *review.Digest, what string) bool {
	return slices.ContainsFunc(d.Unread, func(u review.Unread) bool { return u.What == what })
}

// quoted returns the start of a comment, and says so if it has hidden text.
func quoted(c review.Comment, limit int) string {
	return strings.TrimSpace(c.Gist(limit) + " " + leftOutNote(c))
}

// titled returns the start of a title or a name, and says so if it has invisible characters.
func titled(title string) string {
	asCode := review.Comment{Body: "    " + printable.Line(title)} // since a title is not Markdown
	return strings.TrimSpace(printable.Excerpt(asCode.Visible(), 80) + " " + leftOutNote(asCode))
}

func reviewersPart(d *review.Digest) part {
	p := part{
		heading: "reviews: " + cmp.Or(spoken(d.ReviewDecision), counted(len(d.Reviewers), "reviewer")),
		rest:    "digest %s --json reviewers",
	}
	for _, r := range d.Reviewers {
		p.add(func() []cell { return reviewerRow(r, d.HeadRefOid) })
	}
	return p
}

func reviewerRow(r review.Reviewer, head string) []cell {
	said := review.Comment{Author: r.Login, Body: r.Body, IsStranger: r.IsStranger}
	var notes []string
	if r.CoversHead {
		notes = append(notes, "on the current head")
	} else if r.Verdict != "" && r.Commit != head {
		notes = append(notes, strings.TrimSpace(fmt.Sprintf("stale: on the earlier commit %.8s", r.Commit)))
	}
	if r.Requested && r.Verdict != "" {
		notes = append(notes, "requested again")
	}
	// These may give their reason nowhere else.
	if r.Verdict == "CHANGES_REQUESTED" || r.Verdict == "FAILED" {
		if reason := quoted(said, 200); reason != "" {
			notes = append(notes, "says: "+reason)
		}
	}
	verdict := cmp.Or(spoken(r.Verdict), "requested")
	if r.Verdict == "COMMENTED" {
		verdict = cmp.Or(r.Assessment, verdict)
	}
	shade := cmp.Or(map[string]colour{"APPROVED": green, "CHANGES_REQUESTED": red}[r.Verdict], yellow)
	return []cell{{said.Byline(), plain}, {verdict, shade}, {strings.Join(notes, ", "), plain}}
}

// conversationPart lists first what is unanswered, so that no chatter hides it.
func conversationPart(d *review.Digest) part {
	talk := d.Conversation
	p := part{rest: "digest %s --json conversation"}
	isListed := map[string]bool{}
	for _, c := range slices.Concat(talk.Unanswered, talk.Comments) {
		if !isListed[c.URL] {
			isListed[c.URL] = true
			p.add(func() []cell { return remarkRow(c) })
		}
	}
	counts := []string{fmt.Sprint(len(talk.Comments), " from people")}
	if talk.Bots > 0 {
		counts = append(counts, fmt.Sprint(talk.Bots, " from bots"))
	}
	if talk.Minimized > 0 {
		counts = append(counts, fmt.Sprint(talk.Minimized, " minimized"))
	}
	switch {
	case isUnread(d, "conversation"):
		p.heading = "conversation: not read in full"
	case p.total+talk.Bots+talk.Minimized > 0:
		p.heading = "conversation since the author last spoke or pushed: " + strings.Join(counts, ", ")
	}
	return p
}

// beforePushPart only counts what a push may have dealt with.
func beforePushPart(d *review.Digest, ref string) part {
	n := len(d.Conversation.BeforePush)
	if n == 0 {
		return part{}
	}
	const line = "before the last push: %s with no reply, which this shows: safegh pr digest %s --json conversation"
	return part{heading: fmt.Sprintf(line, counted(n, "comment"), ref)}
}

func remarkRow(c review.Comment) []cell {
	limit := 400
	if c.IsStranger {
		limit = 160
	}
	return []cell{{c.Byline(), yellow}, {quoted(c, limit), plain}, {shortLink(c.URL), dim}}
}

// shortLink leaves out a link that would take the room of several rows.
func shortLink(link string) string {
	if len(link) >= 200 {
		return ""
	}
	return link
}

// checksParts counts all the checks, and lists the required ones apart if there are any.
func checksParts(d *review.Digest) []part {
	all := checksPart("checks", d.Checks)
	if isUnread(d, "checks") {
		all.heading = "checks: could not be read"
		if len(d.Checks) > 0 {
			all.heading = "checks: not all could be read; of the rest, " + tally(d.Checks)
		}
	}
	required := slices.DeleteFunc(slices.Clone(d.Checks), func(c review.Check) bool { return !c.Required })
	others := slices.DeleteFunc(slices.Clone(d.Checks), func(c review.Check) bool { return c.Required })
	othersName := "optional checks"
	if isUnread(d, "required checks") {
		othersName = "checks that may be required"
	}
	if len(required) == 0 {
		return []part{all}
	}
	parts := []part{{heading: all.heading}, checksPart("required checks", required)}
	if len(others) > 0 {
		parts = append(parts, checksPart(othersName, others))
	}
	return parts
}

func checksPart(name string, checks []review.Check) part {
	p := part{heading: name + ": " + tally(checks), rest: "digest %s --json checks"}
	for _, state := range []string{review.Failed, review.Pending} {
		for _, c := range checks {
			if c.State == state {
				p.add(func() []cell { return checkRow(c) })
			}
		}
	}
	return p
}

func tally(checks []review.Check) string {
	if len(checks) == 0 {
		return "none"
	}
	count := map[string]int{}
	for _, c := range checks {
		count[c.State]++
	}
	return fmt.Sprintf("%d failing, %d pending, %d passed",
		count[review.Failed], count[review.Pending], count[review.Passed])
}

func checkRow(c review.Check) []cell {
	shade, link := yellow, ""
	if c.State == review.Failed {
		shade, link = red, shortLink(c.URL)
	}
	row := []cell{{c.State, shade}, {titled(c.Name), plain}}
	if saysMore := c.Outcome != "failed" && c.Outcome != "running"; saysMore {
		return append(row, cell{link, dim}, cell{c.Outcome, plain})
	}
	return append(row, cell{link, dim})
}

func threadsPart(d *review.Digest) part {
	p := part{rest: "threads %s"}
	open := openThreads(d.PullRequest)
	for _, ofStrangers := range []bool{false, true} {
		for _, t := range open {
			if t.First().IsStranger == ofStrangers {
				p.add(func() []cell { return threadRow(t) })
			}
		}
	}
	p.heading = fmt.Sprintf("threads: %d open, %d resolved", p.total, len(d.Threads)-p.total)
	return p
}

func threadRow(t *review.Thread) []cell {
	first := t.First()
	return []cell{{printable.Excerpt(placeOf(t), 120), plain}, {first.Byline(), yellow}, {quoted(first, 100), plain}}
}

func suppressedPart(d *review.Digest) part {
	p := part{rest: "digest %s --json suppressed"}
	for _, f := range d.Suppressed {
		place := printable.Excerpt(f.Place(), 120)
		if !f.CoversHead {
			place += " (earlier commit)"
		}
		p.add(func() []cell {
			said := review.Comment{Body: f.Body}
			text := printable.Excerpt(said.Visible(), 300) + " " + leftOutNote(said)
			return []cell{{place, plain}, {text, plain}}
		})
		p.heading = "suppressed by Copilot, in no thread: " + counted(p.total, "finding")
	}
	return p
}

func closingPart(d *review.Digest) part {
	p := part{rest: "digest %s --json closingIssues"}
	if d.State != "OPEN" {
		return p
	}
	for _, issue := range d.Closes {
		name := fmt.Sprint(issue.Repository, "#", issue.Number)
		p.add(func() []cell { return []cell{{name, plain}, {titled(issue.Title), plain}} })
		p.heading = "merging closes " + counted(p.total, "issue")
	}
	return p
}
