import { redirect } from "next/navigation";
import { requireViewer } from "@/components/data/viewer";
import { managesUsers } from "@/lib/features/access/reach";

export default async function SettingsPage(): Promise<never> {
  redirect(managesUsers((await requireViewer()).actor) ? "/settings/users" : "/settings/sessions");
}
