package duplicate

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/login"
)

const (
	readTimeout = 20 * time.Second
	maxPages    = 20
)

// A reader looks for a post on GitHub. It keeps no answer, since a post may land or go at any moment.
type reader struct {
	client *http.Client
	site   login.Site
}

// find returns the post's original, or nil. It looks back as far as a write that was noted at a time can have landed.
func (r reader) find(ctx context.Context, p post, noted time.Time) (*original, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	var before *string
	for range maxPages {
		page, clockOffset, err := r.read(ctx, p.query(), before)
		if err != nil {
			return nil, err
		}
		since := noted.Add(clockOffset - longestFlight)
		if first := p.findIn(page, since); first != nil {
			return first, nil
		}
		isOlder := func(it item) bool { return it.CreatedAt.Before(since) }
		// An old thread may hold a new reply, and an old draft may have just been submitted.
		isByAge := p.noun != write.ReviewComment && p.noun != write.Review
		if !page.List.PageInfo.HasPreviousPage || (isByAge && slices.ContainsFunc(page.List.Nodes, isOlder)) {
			return nil, nil
		}
		before = &page.List.PageInfo.StartCursor
	}
	return nil, fmt.Errorf("it has more than %d pages", maxPages)
}

// read returns one page, which is empty if the place is gone, and how far GitHub's clock is ahead of this one.
func (r reader) read(ctx context.Context, query string, before *string) (listing, time.Duration, error) {
	body, _ := json.Marshal(map[string]any{"query": query, "variables": map[string]any{"before": before}}) // only strings
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, r.site.GraphQL(), bytes.NewReader(body))
	if err != nil {
		return listing{}, 0, err
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := r.client.Do(req)
	if err != nil {
		return listing{}, 0, err
	}
	defer resp.Body.Close()
	var clockOffset time.Duration
	if theirs, err := http.ParseTime(resp.Header.Get("Date")); err == nil {
		clockOffset = time.Until(theirs)
	}
	page, err := listingIn(resp)
	return page, clockOffset, err
}

func listingIn(resp *http.Response) (listing, error) {
	if resp.StatusCode != http.StatusOK {
		return listing{}, fmt.Errorf("GitHub answered HTTP %d", resp.StatusCode)
	}
	var answer struct {
		Data   *listing
		Errors []struct{ Type, Message string }
	}
	if err := json.NewDecoder(resp.Body).Decode(&answer); err != nil {
		return listing{}, fmt.Errorf("GitHub's answer cannot be read: %w", err)
	}
	for _, e := range answer.Errors {
		if e.Type != "NOT_FOUND" {
			return listing{}, errors.New(e.Message)
		}
	}
	page := answer.Data
	if page == nil {
		return listing{}, errors.New("GitHub's answer is empty")
	}
	for page.Inner != nil {
		page = page.Inner
	}
	return *page, nil
}
