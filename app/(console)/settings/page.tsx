import { redirect } from "next/navigation";
import { requireViewer } from "@/app/_lib/viewer";
import { managesUsers } from "@/lib/auth/reach";

export default async function SettingsPage(): Promise<never> {
  redirect(managesUsers((await requireViewer()).actor) ? "/settings/users" : "/settings/sessions");
}
