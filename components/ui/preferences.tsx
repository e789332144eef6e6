"use client";

import { createContext, type ReactNode, use, useMemo, useState } from "react";
import { type Preferences, preferenceCookie } from "./preference-cookies";

interface PreferenceControls extends Preferences {
  choose<Key extends keyof Preferences>(key: Key, value: Preferences[Key]): void;
}

const Context = createContext<PreferenceControls | null>(null);

export function PreferencesProvider({ initial, children }: { initial: Preferences; children: ReactNode }): ReactNode {
  const [preferences, setPreferences] = useState(initial);
  const controls = useMemo(
    (): PreferenceControls => ({
      ...preferences,
      choose(key, value): void {
        // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP
        document.cookie = preferenceCookie(key, value);
        if (key === "theme") document.documentElement.dataset.theme = value;
        setPreferences((current) => ({ ...current, [key]: value }));
      },
    }),
    [preferences],
  );
  return <Context value={controls}>{children}</Context>;
}

export function usePreferences(): PreferenceControls {
  const controls = use(Context);
  if (!controls) throw new Error("usePreferences needs a PreferencesProvider above it.");
  return controls;
}
