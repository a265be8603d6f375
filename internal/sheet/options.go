package sheet

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"time"

	"dqsweep/internal/suggest"
)

// Options is the section "sheets" of the configuration. Its zero value is usable.
type Options struct {
	// Headers gives further names to a header: {"column": ["Поле источника"]}. Those under "ignore" mean nothing.
	Headers map[string][]string `mapstructure:"headers"`
	// Tabs are the only tabs to read. By default, every tab that has the headers is read.
	Tabs []string `mapstructure:"tabs"`
	// Database is that of the tables that are written without one.
	Database string `mapstructure:"database"`
	// CommentLimit is how many characters the metastore keeps of a comment.
	CommentLimit int `mapstructure:"comment_limit"`

	// Credentials is the key file of a Google service account.
	Credentials string `mapstructure:"credentials"`
	// CacheDir holds the last good copy of a fetched sheet.
	CacheDir string `mapstructure:"cache_dir"`
	// Timeout bounds one fetch, with its retries.
	Timeout time.Duration `mapstructure:"timeout"`
	// DocsURL and APIURL stand in for Google's addresses.
	DocsURL string `mapstructure:"docs_url"`
	APIURL  string `mapstructure:"api_url"`
}

// Validate reports a setting that cannot be used.
func (o Options) Validate() error {
	for _, name := range slices.Sorted(maps.Keys(o.Headers)) {
		if err := suggest.OneOf("header", name, slices.Sorted(maps.Keys(headerNames))...); err != nil {
			return fmt.Errorf("sheets.headers: %w", err)
		}
	}
	for key, address := range map[string]string{"docs_url": o.DocsURL, "api_url": o.APIURL} {
		if parsed, err := url.Parse(address); address != "" && (err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https") {
			return fmt.Errorf("sheets.%s must be an http:// or https:// address", key)
		}
	}
	switch {
	case o.CommentLimit < 0:
		return fmt.Errorf("sheets.comment_limit is %d; it must be positive", o.CommentLimit)
	case o.Timeout < 0:
		return fmt.Errorf("sheets.timeout is %s; it must be positive", o.Timeout)
	}
	return nil
}
