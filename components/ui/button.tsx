import clsx from "clsx";
import { Download } from "lucide-react";
import Link from "next/link";
import { Slot } from "radix-ui";
import type { ComponentProps, ReactNode } from "react";

const VARIANTS = {
  primary: "bg-ink text-canvas hover:bg-ink/85",
  secondary: "border border-line-strong bg-raised shadow-xs hover:bg-hover",
  ghost: "text-muted hover:bg-hover hover:text-ink",
  danger: "bg-bad text-canvas hover:bg-bad/90",
} as const;

const SIZES = { sm: "h-7 px-2.5", md: "h-8 px-3", icon: "size-8" } as const;

export interface ButtonProps extends ComponentProps<"button"> {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  /** Styles the one child, such as a link, instead of drawing a button. */
  asChild?: boolean;
}

export function Button({ variant = "secondary", size = "md", asChild, className, ...props }: ButtonProps): ReactNode {
  const classes = clsx(
    "inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium transition-colors disabled:pointer-events-none disabled:opacity-50 [&_svg]:size-3.5",
    VARIANTS[variant],
    SIZES[size],
    className,
  );
  return asChild ? <Slot.Root className={classes} {...props} /> : <button type="button" className={classes} {...props} />;
}

type LinkButtonProps = ComponentProps<typeof Link> & Pick<ButtonProps, "variant" | "size">;

export function LinkButton({ variant, size, ...link }: LinkButtonProps): ReactNode {
  return (
    <Button asChild variant={variant} size={size}>
      <Link prefetch={false} {...link} />
    </Button>
  );
}

/** A plain link, because a file is no page for the router to open. */
export function DownloadButton({ variant, children, ...link }: ComponentProps<"a"> & Pick<ButtonProps, "variant">): ReactNode {
  return (
    <Button asChild variant={variant} size="sm">
      <a download {...link}>
        <Download />
        {children}
      </a>
    </Button>
  );
}
