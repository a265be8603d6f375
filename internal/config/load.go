package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"

	"dqsweep/internal/suggest"
)

const (
	defaultFile = "dqsweep.yaml"
	envPrefix   = "DQSWEEP_"
	maxFileSize = 16 << 20
)

// layer is the settings from one place.
type layer struct {
	*viper.Viper
	place string
}

// Load reads the settings. A flag that was given sets the key of its name, if there is one.
func Load(flags *pflag.FlagSet) (Config, error) {
	config, err := load(flags)
	if err == nil {
		err = config.validate()
	}
	if err == nil {
		err = config.readBaseline()
	}
	if err != nil {
		return Config{}, suggest.Mistakef("%w", err)
	}
	config.rename()
	return config, nil
}

func load(flags *pflag.FlagSet) (Config, error) {
	config, named := Default(), os.Getenv(envPrefix+"CONFIG")
	if flags.Changed("config") {
		named = flags.Lookup("config").Value.String()
	}
	path := cmp.Or(named, defaultFile)
	file, sections, err := readFile(path)
	switch {
	case err == nil:
		config.File = path
	case named != "" || !errors.Is(err, fs.ErrNotExist):
		return config, err
	}
	layers := []layer{file, fromEnvironment(), fromFlags(flags)}
	for _, l := range layers {
		config.Env = strings.ToLower(cmp.Or(l.GetString("env"), config.Env))
	}
	if section, ok := sections[config.Env]; ok {
		layers = slices.Insert(layers, 1, section)
	} else if config.Env != DefaultEnv && len(sections) == 0 {
		return config, fmt.Errorf("unknown environment %q: give it a section under envs in %s", config.Env, path)
	} else if config.Env != DefaultEnv {
		return config, suggest.OneOf("environment", config.Env, slices.Sorted(maps.Keys(sections))...)
	}
	env := config.Env
	for i, l := range layers {
		if err := l.applyTo(&config); err != nil {
			return config, fmt.Errorf("%s%w", l.place, err)
		}
		if i == 0 && env != DefaultEnv {
			config.Alerts.Routes = nil // an environment alerts only by routes of its own
		}
	}
	config.Env = env
	config.findForeign(file, sections)
	return config, nil
}

// readFile returns the file's own settings, and those of each section under envs.
func readFile(path string) (top layer, sections map[string]layer, err error) {
	top = layer{viper.New(), path + ": "}
	if info, err := os.Stat(path); err != nil {
		return top, nil, fmt.Errorf("read the configuration: %w", err)
	} else if info.Size() > maxFileSize {
		return top, nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, maxFileSize>>20)
	}
	// With the usual delimiter, a dot in the name of a section would nest it.
	raw := viper.NewWithOptions(viper.KeyDelimiter("\x00"))
	raw.SetConfigFile(path)
	raw.SetConfigType("yaml")
	if err := raw.ReadInConfig(); err != nil {
		return top, nil, fmt.Errorf("%s: %s (YAML indents with plain spaces, not tabs, and has one after each colon)", path, oneLine(cmp.Or(errors.Unwrap(err), err)))
	}
	settings := raw.AllSettings()
	delete(settings, "envs")
	if top, err = fromFile(settings, path, top.place); err != nil {
		return top, nil, err
	}
	named, ok := raw.Get("envs").(map[string]any)
	if !ok && raw.Get("envs") != nil {
		return top, nil, fmt.Errorf("%s: envs must hold a section for each environment, such as dev: and prod:", path) //nolint:staticcheck // the colon is YAML's
	}
	sections = map[string]layer{}
	for name, section := range named {
		if sections[name], err = fromFile(section, path, fmt.Sprintf("%s: envs.%s: ", path, name)); err != nil {
			return top, nil, err
		}
	}
	return top, sections, nil
}

func fromFile(settings any, path, place string) (layer, error) {
	l := layer{viper.New(), place}
	settings, err := vetKeys(settings, reflect.TypeFor[Config](), "")
	if err != nil {
		return l, fmt.Errorf("%s%w", place, err)
	}
	section, _ := settings.(map[string]any) // an empty one is nil
	if err := l.MergeConfigMap(section); err != nil {
		return l, err
	}
	for _, key := range pathKeys {
		if l.IsSet(key) {
			l.Set(key, resolve(l.GetString(key), filepath.Dir(path), key == "spark.submit"))
		}
	}
	return l, nil
}

func resolve(path, dir string, isProgram bool) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(os.Getenv("HOME"), rest)
	}
	if path == "" || dir == "." || filepath.IsAbs(path) || strings.Contains(path, ":") || isProgram && !strings.Contains(path, "/") {
		return path
	}
	return filepath.Join(dir, path)
}

func fromEnvironment() layer {
	l := layer{viper.New(), "a " + envPrefix + " variable: "}
	for _, key := range plainKeys(reflect.TypeFor[Config](), "") {
		l.MustBindEnv(key, envPrefix+strings.ToUpper(strings.ReplaceAll(key, ".", "_")))
	}
	return l
}

func fromFlags(flags *pflag.FlagSet) layer {
	l, keys := layer{viper.New(), "--"}, plainKeys(reflect.TypeFor[Config](), "")
	flags.Visit(func(flag *pflag.Flag) {
		if key := strings.ReplaceAll(flag.Name, "-", "_"); slices.Contains(keys, key) {
			_ = l.BindPFlag(key, flag) // it fails only for a nil flag
		}
	})
	return l
}

func (l layer) applyTo(config *Config) error {
	catalogs := slices.DeleteFunc(slices.Clone(catalogKeys), func(key string) bool { return l.GetString(key) == "" })
	if len(catalogs) > 1 {
		return fmt.Errorf("%s and %s each name a catalog; keep one", catalogs[0], catalogs[1])
	}
	if len(catalogs) == 1 {
		config.Warehouse, config.Metastore, config.HiveServer = "", "", ""
	}
	err := l.Unmarshal(config, viper.DecodeHook(decodeValue), func(decoder *mapstructure.DecoderConfig) {
		decoder.ZeroFields = true // a list replaces that of a lower layer
	})
	if failure := (*mapstructure.DecodeError)(nil); errors.As(err, &failure) {
		return fmt.Errorf("%s: %s", failure.Name(), oneLine(failure.Unwrap()))
	}
	return err
}

func oneLine(err error) string { return strings.Join(strings.Fields(err.Error()), " ") }
