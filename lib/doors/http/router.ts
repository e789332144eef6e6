import { refusal } from "@/lib/core/errors";
import { API_PREFIX, type Route } from "./route";

/** Finds the route for a request, and what stands in its `{id}`. */
export function createRouter(routes: readonly Route[]): (method: string, path: string) => { route: Route; id: string } {
  const table = routes.map((route) => ({
    route,
    pattern: new RegExp(
      `^(?:${API_PREFIX})${route.alsoAtRoot ? "?" : ""}${route.path.replaceAll(".", "\\.").replace("{id}", "([^/]{1,128})")}/?$`,
    ),
  }));

  return (method, path) => {
    const asked = method === "HEAD" ? "GET" : method;
    for (const { route, pattern } of table) {
      const match = route.method === asked && pattern.exec(path);
      if (match) return { route, id: match[1] ?? "" };
    }
    const methods = table.filter(({ pattern }) => pattern.test(path)).map(({ route }) => route.method);
    const hint = methods.length > 0 ? `It takes ${methods.join(" or ")}.` : `${API_PREFIX}/openapi.json lists the routes.`;
    throw refusal("not_found", `There is no route ${method} ${path.slice(0, 200)}. ${hint}`);
  };
}
